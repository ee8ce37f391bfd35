// All that a problem's file needs. docs/authoring.md shows how one is written.
#pragma once

#include <algorithm>
#include <cmath>
#include <memory>
#include <numeric>
#include <optional>

#include "problems/kit/registry.hpp"

namespace workbook {

using enum Element;

// Wraps a function of an index so that it remembers its last answer. References are asked in rising
// order, so this makes the maximum or the sum of a row cost one pass, not one for each element.
template <typename Function>
auto remembering(const Function& function) {
  using Result = std::invoke_result_t<Function, Index>;
  auto last = std::make_shared<std::optional<std::pair<Index, Result>>>();
  return [function, last](Index key) -> const Result& {
    if (!*last || (*last)->first != key) last->emplace(key, function(key));
    return (*last)->second;
  };
}

// A reference for an output that is best worked out whole, as a sort is. `compute` returns a vector
// of doubles or of Approx, and is called when the first element is asked for.
template <typename Compute>
Reference whole(const Compute& compute) {
  const auto all = remembering([compute](Index) { return compute(); });
  return [all](Index i) { return Approx(all(0).at(i)); };
}

}  // namespace workbook
