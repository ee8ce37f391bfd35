// out = in²

#include "problems/problem.hpp"

namespace workbook {
namespace {

void square(Case& c, int n) {
  const auto in = c.input("in", kF32, {n}, uniform(-2, 2));
  const auto out = c.output("out", kF32, {n});
  c.scalar("n", n);
  c.expect(out, [=](Index i) { return Approx(in[i]) * in[i]; });
}

void cases(Cases& cases) {
  for (const int n : ragged_lengths()) cases.add(square, n);
}

const Registration registration({.name = "square", .cases = cases});

}  // namespace
}  // namespace workbook
