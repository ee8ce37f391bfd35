// out[i] = in[i] minus the element half a group away in its group of 256, or minus 0 past the end.

#include "problems/problem.hpp"

namespace workbook {
namespace {

constexpr int kGroupSize = 256;

void subtract_partners(Case& c, int n) {
  const auto in = c.input("in", kF32, {n}, uniform(-1, 1));
  const auto out = c.output("out", kF32, {n});
  c.scalar("n", n);
  c.expect(out, [=](Index i) {
    const Index partner = i - i % kGroupSize + (i + kGroupSize / 2) % kGroupSize;
    return Approx(in[i]) - (partner < n ? in[partner] : 0.0);
  });
}

void cases(Cases& cases) {
  for (const int n : ragged_lengths()) cases.add(subtract_partners, n);
  cases.add([](Case& c) {
    subtract_partners(c, 4096);
    c.measure();
  });
}

const Registration registration({.name = "subtract_partners", .cases = cases});

}  // namespace
}  // namespace workbook
