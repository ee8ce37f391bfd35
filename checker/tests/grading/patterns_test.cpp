#include "grading/patterns.hpp"

#include <doctest/doctest.h>

using namespace workbook;

namespace {

constexpr Index kRows = 40;
constexpr Index kCols = 24;
constexpr double kUnwritten = 1e30;

double right(Index i) { return nearest(Element::kF32, draw({1, 2}, 9, i)); }

std::string pattern_of(const std::function<double(Index)>& got) {
  Case c(1);
  c.expect(c.output("out", Element::kF32, {kRows, kCols}), right);
  std::string memory(kRows * kCols * sizeof(float), '\xff');
  for (Index i = 0; i < kRows * kCols; ++i) {
    if (got(i) != kUnwritten) encode(Element::kF32, got(i), &memory[i * sizeof(float)]);
  }
  return std::string(name(diagnose(compare(c.arguments()[0], memory)).pattern));
}

}  // namespace

TEST_CASE("each pattern is named") {
  CHECK(pattern_of([](Index) { return kUnwritten; }) == "nothing-written");
  CHECK(pattern_of([](Index i) { return i < 256 ? right(i) : kUnwritten; }) == "first-block-only");
  CHECK(pattern_of([](Index i) { return i < 768 ? right(i) : kUnwritten; }) == "tail-unwritten");
  CHECK(pattern_of([](Index i) { return i % kCols < 16 ? right(i) : kUnwritten; }) ==
        "some-unwritten");
  CHECK(pattern_of([](Index i) { return right(i % kRows * kCols + i / kRows); }) == "transposed");
  CHECK(pattern_of([](Index i) { return right(i + 1); }) == "shifted");
  CHECK(pattern_of([](Index i) { return i == 0 ? 0 : right(i - 1); }) == "shifted");
  CHECK(pattern_of([](Index i) { return right(i) / 9; }) == "constant-factor");
  CHECK(pattern_of([](Index i) { return i == 5 ? NAN : right(i); }) == "not-a-number");
  CHECK(pattern_of([](Index i) { return nearest(Element::kBf16, right(i)); }) == "low-precision");
}

TEST_CASE("no pattern is claimed where there is none") {
  CHECK(pattern_of([](Index i) { return right(i * 7 + 3); }) == "none");
  CHECK(pattern_of([](Index i) { return right(i) + 0.001; }) == "none");
  CHECK(pattern_of([](Index) { return 0.0; }) == "none");
}

TEST_CASE("NaN agrees with no bound, and an output's own rounding is allowed for") {
  CHECK_FALSE(agrees(Element::kF32, NAN, {0, 1e30}));
  CHECK(agrees(Element::kF32, NAN, unspecified()));
  CHECK(agrees(Element::kBf16, 256, 256.9));
  CHECK_FALSE(agrees(Element::kBf16, 258, 256.9));
  CHECK_FALSE(agrees(Element::kI32, 8, 7.0));
}
