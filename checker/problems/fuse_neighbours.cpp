// gain[i] = energy[i + 1] - energy[i], where energy = mass·speed² / 2

#include "problems/problem.hpp"

namespace workbook {
namespace {

void fuse_neighbours(Case& c, int n) {
  const float mass = c.scalar("mass", static_cast<float>(c.random().uniform(2.5, 5)));
  const auto speed = c.input("speed", kF32, {n + 1}, uniform(1, 9));
  const auto gain = c.output("gain", kF32, {n});
  c.scalar("n", n);
  const auto energy = [=](Index i) { return Approx(mass) * speed[i] * speed[i] / 2; };
  c.expect(gain, [=](Index i) { return energy(i + 1) - energy(i); });
}

void cases(Cases& cases) {
  for (const int n : ragged_lengths()) cases.add(fuse_neighbours, n);
  cases.add([](Case& c) {
    fuse_neighbours(c, 8192);
    c.measure();
  });
}

const Registration registration({.name = "fuse_neighbours", .cases = cases});

}  // namespace
}  // namespace workbook
