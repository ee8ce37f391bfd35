// A program's own names for CUDA's qualifiers, such as `#define KERNEL __global__ void`.
#pragma once

#include <map>
#include <string_view>

#include "simulator/source/tokens.hpp"

namespace sim {

class QualifierMacros {
 public:
  void add(const Code& macro);

  // Makes each use of one of them look like its qualifier to the passes.
  void mark(Code& code) const;

 private:
  std::map<std::string_view, std::string_view> qualifiers_;
};

}  // namespace sim
