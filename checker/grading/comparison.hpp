// One output held against its reference, element by element.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "problems/kit/case.hpp"

namespace workbook {

// Whether `got` is what some value within the expected error rounds to in that type. NaN never is.
bool agrees(Element type, double got, Approx expected);

struct Compared {
  double got = 0;
  Approx expected;
  bool right = false;
  bool untouched = false;  // It holds what it held before solve() ran.
};

struct Comparison {
  const Argument* output = nullptr;
  std::vector<Compared> elements;
  std::vector<Index> wrong;
};

Comparison compare(const Argument& output, std::string_view contents);

// "y[257]", or "out[3][17]".
std::string element_name(const Argument& argument, Index i);

// "y[257] is 0.5, but should be 0.75 (give or take 1e-07)".
std::string describe_mismatch(const Argument& output, Index i, const Compared& element);

}  // namespace workbook
