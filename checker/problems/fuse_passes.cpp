// out = x + max(weight·x, 0)

#include "problems/problem.hpp"

namespace workbook {
namespace {

void fuse_passes(Case& c, int n) {
  const auto x = c.input("x", kF32, {n}, uniform(-1, 1));
  const auto weight = c.input("weight", kF32, {n}, uniform(-2, 2));
  const auto out = c.output("out", kF32, {n});
  c.scalar("n", n);
  c.expect(out, [=](Index i) { return max(Approx(weight[i]) * x[i], 0.0) + x[i]; });
}

void cases(Cases& cases) {
  for (const int n : ragged_lengths()) cases.add(fuse_passes, n);
  cases.add([](Case& c) {
    fuse_passes(c, 8192);
    c.measure();
  });
}

const Registration registration({.name = "fuse_passes", .cases = cases});

}  // namespace
}  // namespace workbook
