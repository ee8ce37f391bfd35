// A blend of two arrays that start and end in pinned host memory.

#include "problems/problem.hpp"

namespace workbook {
namespace {

void blend(Case& c, int n) {
  const auto a = c.input("a", kF32, {n}, uniform(-1, 1), Place::kPinned);
  const auto b = c.input("b", kF32, {n}, uniform(-1, 1), Place::kPinned);
  const auto out = c.output("out", kF32, {n}, Place::kPinned);
  c.scalar("n", n);
  c.expect(out, [=](Index i) { return Approx(0.25) * a[i] + Approx(0.75) * b[i]; });
  if (n == 10'000) c.measure();
}

void cases(Cases& cases) {
  for (const int n : {1, 3, 257, 2048, 2049, 10'000, 20'011}) cases.add(blend, n);
}

const Registration registration({.name = "blend_on_host", .cases = cases});

}  // namespace
}  // namespace workbook
