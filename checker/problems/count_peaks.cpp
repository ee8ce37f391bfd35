// How many elements are higher than both their neighbours, told to the host.

#include "problems/problem.hpp"

namespace workbook {
namespace {

void count_peaks(Case& c, int n) {
  const auto x = c.input("x", kF32, {n}, integers(-20, 20));
  const auto answer = c.output("answer", kI32, {1}, Place::kHost);
  c.scalar("n", n);
  c.expect(answer, [=](Index) {
    double peaks = 0;
    for (int i = 1; i < n - 1; ++i) peaks += x[i] > std::max(x[i - 1], x[i + 1]);
    return peaks;
  });
}

void cases(Cases& cases) {
  for (const int n : ragged_lengths()) cases.add(count_peaks, n);
}

const Registration registration({.name = "count_peaks", .cases = cases});

}  // namespace
}  // namespace workbook
