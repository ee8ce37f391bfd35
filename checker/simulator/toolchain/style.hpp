// How one unit is compiled.
#pragma once

#include <vector>

#include "simulator/source/rewrite.hpp"
#include "simulator/toolchain/build.hpp"

namespace sim {

// Each of the fast ones is slower than the one before it, and runs more programs rightly.
enum class Style {
  kChecked,
  kFast,
  kFastTakingTurns,  // Each basic block calls the engine, so that a thread that spins gives way.
  kFastAsWritten,    // Also unoptimised, so that lanes reconverge where the source says they do.
};

Style style_for(Mode mode, const std::vector<RewrittenFile>& files);

}  // namespace sim
