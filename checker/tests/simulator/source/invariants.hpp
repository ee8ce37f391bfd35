// What holds of the rewriter for any text at all. The property tests and the fuzzer share it.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "simulator/source/rewrite.hpp"
#include "simulator/source/source_file.hpp"

// Empty if all is well.
inline std::string broken_invariant(std::string_view text) {
  const auto lines = [](std::string_view t) { return std::count(t.begin(), t.end(), '\n'); };
  const std::string rewritten = sim::rewrite(text);
  if (lines(rewritten) != lines(text)) return "the rewriter moved a line";

  const bool may_be_cuda = text.find_first_of("<_") != std::string_view::npos ||
                           text.find("asm") != std::string_view::npos ||
                           text.find("cudaLaunch") != std::string_view::npos;
  if (!may_be_cuda && rewritten != text) return "the rewriter changed plain C++";

  const std::string blanked = sim::without_comments(text);
  if (blanked.size() != text.size() || lines(blanked) != lines(text)) {
    return "blanking the comments moved something";
  }
  return "";
}
