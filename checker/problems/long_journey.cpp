// Many small moves added to large positions, to be right within a few roundings.

#include "problems/problem.hpp"

namespace workbook {
namespace {

// Compensated summation errs by two roundings of the terms' total size, whatever their number.
// Two more leave room for its variants.
constexpr int kRoundingsAllowed = 4;

void long_journey(Case& c, int steps, int bodies, double largest_move) {
  const auto moves = c.input("moves", kF32, {steps, bodies}, uniform(0, largest_move));
  const auto positions = c.in_out("positions", kF32, {bodies}, uniform(1024, 2000));
  c.scalar("steps", steps);
  c.scalar("bodies", bodies);
  c.expect(positions, [=](Index body) {
    Sum sum;
    sum += positions[body];
    for (int step = 0; step < steps; ++step) sum += moves(step, body);
    return sum.total(kRoundingsAllowed);
  });
}

// From 1024 up, floats are 2^-13 apart, so a plain sum drops a move below 2^-14 altogether.
void cases(Cases& cases) {
  cases.add(long_journey, 1, 1, 9.0);
  cases.add(long_journey, 3, 129, 9.0);
  cases.add(long_journey, 1000, 3, 0x1p-14);
  cases.add(long_journey, 1000, 130, 0.01);
  cases.add(long_journey, 4000, 33, 1.0);
}

const Registration registration({.name = "long_journey", .cases = cases});

}  // namespace
}  // namespace workbook
