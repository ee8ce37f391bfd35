// y = weights * x * x, with the weights in pinned host memory.

#include "problems/problem.hpp"

namespace workbook {
namespace {

void weighted_squares(Case& c, int n) {
  const auto x = c.input("x", kF32, {n}, uniform(-2, 2));
  const auto weights = c.input("weights", kF32, {n}, uniform(1, 3), Place::kPinned);
  const auto y = c.output("y", kF32, {n});
  c.scalar("n", n);
  c.expect(y, [=](Index i) { return Approx(x[i]) * x[i] * weights[i]; });
  if (n == 4000) c.measure();
}

void cases(Cases& cases) {
  for (const int n : {1, 33, 256, 257, 4000}) cases.add(weighted_squares, n);
}

const Registration registration({.name = "weighted_squares", .cases = cases});

}  // namespace
}  // namespace workbook
