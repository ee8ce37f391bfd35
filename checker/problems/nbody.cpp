// The softened gravity of n bodies: on each of them, or on the first few.

#include <array>

#include "problems/problem.hpp"

namespace workbook {
namespace {

constexpr double kSoftening = 1.0 / 64;

std::array<Sum, 3> acceleration(const Array& bodies, Index self) {
  std::array<Sum, 3> sums;
  for (Index other = 0; other < bodies.shape()[0]; ++other) {
    std::array<Approx, 3> apart;
    Sum r2;
    r2 += kSoftening;
    for (int axis = 0; axis < 3; ++axis) {
      apart[axis] = Approx(bodies(other, axis)) - bodies(self, axis);
      r2 += apart[axis] * apart[axis];
    }
    // This is the form with the most roundings, so its bound admits rsqrtf and pow too.
    const Approx inverse = Approx(1) / sqrt(r2.total());
    const Approx scale = inverse * inverse * inverse * bodies(other, 3);
    for (int axis = 0; axis < 3; ++axis) sums[axis] += scale * apart[axis];
  }
  return sums;
}

void declare_arrays(Case& c, int n, int wanted) {
  const auto place_then_mass = [](Index i, Random& random) {
    return i % 4 == 3 ? random.uniform(0.5, 2) : random.uniform(-1, 1);
  };
  const auto bodies = c.input("bodies", kF32, {n, 4}, place_then_mass);
  const auto accelerations = c.output("accelerations", kF32, {wanted, 3});
  const auto of_body = remembering([=](Index self) { return acceleration(bodies, self); });
  c.expect(accelerations, [=](Index i) { return of_body(i / 3)[i % 3].total(); });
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

// The largest takes three blocks even where a block covers 512 bodies.
void cases(Cases& cases) {
  for (const int n : {1, 2, 33, 129, 512, 1027}) cases.add(all_bodies, n);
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
