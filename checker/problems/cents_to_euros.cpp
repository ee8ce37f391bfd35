// euros = cents / 100, with both arrays on the host, and of different widths.

#include "problems/problem.hpp"

namespace workbook {
namespace {

void cents_to_euros(Case& c, int n) {
  const auto cents = c.input("cents", kI32, {n}, integers(-1'000'000, 1'000'000), Place::kHost);
  const auto euros = c.output("euros", kF64, {n}, Place::kHost);
  c.scalar("n", n);
  c.expect(euros, [=](Index i) { return Approx(cents[i]) / 100; });
}

void cases(Cases& cases) {
  for (const int n : ragged_lengths()) cases.add(cents_to_euros, n);
}

const Registration registration({.name = "cents_to_euros", .cases = cases});

}  // namespace
}  // namespace workbook
