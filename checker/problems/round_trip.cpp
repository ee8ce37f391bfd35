// fahrenheit = 1.8·celsius + 32, with both arrays on the host.

#include "problems/problem.hpp"

namespace workbook {
namespace {

void round_trip(Case& c, int n) {
  const auto celsius = c.input("celsius", kF32, {n}, uniform(-40, 50), Place::kHost);
  const auto fahrenheit = c.output("fahrenheit", kF32, {n}, Place::kHost);
  c.scalar("n", n);
  c.expect(fahrenheit, [=](Index i) { return Approx(1.8, 1.8 * kRounding) * celsius[i] + 32; });
}

void cases(Cases& cases) {
  for (const int n : ragged_lengths()) cases.add(round_trip, n);
}

const Registration registration({.name = "round_trip", .cases = cases});

}  // namespace
}  // namespace workbook
