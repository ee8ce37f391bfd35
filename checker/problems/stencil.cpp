// out[i] = in[i - 4] + ... + in[i + 4], with zeros beyond the ends

#include "problems/problem.hpp"

namespace workbook {
namespace {

constexpr Index kRadius = 4;

void stencil(Case& c, int n) {
  const auto in = c.input("in", kF32, {n}, uniform(-1, 1));
  const auto out = c.output("out", kF32, {n});
  c.scalar("n", n);
  c.expect(out, [=](Index i) {
    Sum sum;
    for (Index j = i - kRadius; j <= i + kRadius; ++j) sum += j >= 0 && j < n ? in[j] : 0.0;
    return sum.total();
  });
}

void cases(Cases& cases) {
  for (const int n : ragged_lengths()) cases.add(stencil, n);
  cases.add([](Case& c) {
    stencil(c, 8192);
    c.measure();
  });
}

const Registration registration({.name = "stencil", .cases = cases});

}  // namespace
}  // namespace workbook
