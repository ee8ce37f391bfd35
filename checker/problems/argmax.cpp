// position = the first index of the largest value

#include "problems/problem.hpp"

namespace workbook {
namespace {

// The values lie in [low, low + 1), but for one larger value that stands at each of the peaks.
void argmax(Case& c, int n, double low, const std::vector<Index>& peaks) {
  const Generator with_peaks = [=](Index i, Random& random) {
    const bool is_peak = std::find(peaks.begin(), peaks.end(), i) != peaks.end();
    return is_peak ? low + 1.5 : random.uniform(low, low + 1);
  };
  c.input("values", kF32, {n}, with_peaks);
  const auto position = c.output("position", kI32, {1});
  c.scalar("n", n);
  const Index first = *std::min_element(peaks.begin(), peaks.end());
  c.expect(position, [=](Index) { return static_cast<double>(first); });
}

void anywhere(Case& c, int n) { argmax(c, n, -0.5, {c.random().integer(0, n - 1)}); }

void at_the_start(Case& c, int n) {
  argmax(c, n, 1, {0});
  c.note("the largest comes first");
}

void negative(Case& c, int n) {
  argmax(c, n, -5, {n - 1});
  c.note("all negative, and the largest comes last");
}

// In a tree or a strided loop, the later peaks get to the front before the first one does.
void tied(Case& c, int n) {
  std::vector<Index> peaks = {n / 3 | 1, n - 1};
  for (Index i = 2; i < n; i *= 2) {
    if (i > peaks[0]) peaks.push_back(i);
  }
  argmax(c, n, -0.5, peaks);
  c.note("the largest occurs more than once");
}

void cases(Cases& cases) {
  for (const int n : ragged_lengths()) cases.add(n % 2 == 0 ? anywhere : negative, n);
  for (const int n : {33, 1000, 4099}) {
    cases.add(at_the_start, n);
    cases.add(tied, n);
  }
  cases.add([](Case& c) {
    anywhere(c, 1 << 14);
    c.measure();
  });
  cases.add(negative, 70'001);  // More blocks of 256 than one such block has threads.
}

const Registration registration({.name = "argmax", .cases = cases});

}  // namespace
}  // namespace workbook
