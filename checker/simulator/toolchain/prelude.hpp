// What every simulated file starts with. Parsing it would take most of a build's time, so it is
// precompiled.
#pragma once

#include "simulator/toolchain/compiler.hpp"

namespace sim {

enum class Prelude {
  kCuda,        // What nvcc includes by itself.
  kContainers,  // That and the heavy standard headers of a program with its own main().
};

// The flags that put the prelude before a file. Precompiles it first if that was never done or if
// anything it was made from has changed. Several builds may call this at once.
Arguments prelude_flags(const Compiler& compiler, Prelude prelude, Style style = Style::kChecked);

}  // namespace sim
