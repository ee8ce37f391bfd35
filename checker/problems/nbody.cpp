// The softened gravity of n bodies: on each of them, or on the first few.

#include "problems/problem.hpp"

namespace workbook {
namespace {

constexpr double kSoftening = 1.0 / 64;

Approx acceleration(const Array& bodies, Index self, Index axis) {
  Sum sum;
  for (Index other = 0; other < bodies.shape()[0]; ++other) {
    const auto apart = [&](Index along) {
      return Approx(bodies(other, along)) - bodies(self, along);
    };
    Sum r2;
    r2 += kSoftening;
    for (Index along = 0; along < 3; ++along) r2 += apart(along) * apart(along);
    // This is the form with the most roundings, so its bound admits rsqrtf and pow too.
    const Approx inverse = Approx(1) / sqrt(r2.total());
    sum += apart(axis) * bodies(other, 3) * inverse * inverse * inverse;
  }
  return sum.total();
}

void declare_arrays(Case& c, int n, int wanted) {
  const auto place_then_mass = [](Index i, Random& random) {
    return i % 4 == 3 ? random.uniform(0.5, 2) : random.uniform(-1, 1);
  };
  const auto bodies = c.input("bodies", kF32, {n, 4}, place_then_mass);
  const auto accelerations = c.output("accelerations", kF32, {wanted, 3});
  c.expect(accelerations, [=](Index i) { return acceleration(bodies, i / 3, i % 3); });
}

void all_bodies(Case& c, int n) {
  declare_arrays(c, n, n);
  c.scalar("n", n);
  if (n == 512) c.measure();
}

void first_few(Case& c, int n, int wanted) {
  declare_arrays(c, n, wanted);
  c.scalar("n", n);
  c.scalar("wanted", wanted);
  if (n == 2000) c.measure();
}

void cases(Cases& cases) {
  for (const int n : {1, 2, 33, 129, 512, 515}) cases.add(all_bodies, n);
}

void cases_of_few(Cases& cases) {
  for (const int n : {1, 2, 33}) cases.add(first_few, n, n);
  cases.add(first_few, 64, 3);
  cases.add(first_few, 2000, 5);
  cases.add(first_few, 150, 131);
}

const Registration registration({.name = "nbody", .cases = cases});
const Registration registration_of_few({.name = "nbody_few", .cases = cases_of_few});

}  // namespace
}  // namespace workbook
