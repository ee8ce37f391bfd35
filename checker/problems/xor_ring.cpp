// Rings of cells. In each step, every cell becomes the XOR of its two neighbours.

#include "problems/problem.hpp"

namespace workbook {
namespace {

constexpr int kCells = 256;

std::vector<double> after_one_step(const std::vector<double>& cells) {
  std::vector<double> next(cells.size());
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const std::size_t ring = i - i % kCells;
    const auto left = static_cast<int>(cells[ring + (i + kCells - 1) % kCells]);
    const auto right = static_cast<int>(cells[ring + (i + 1) % kCells]);
    next[i] = left ^ right;
  }
  return next;
}

void xor_ring(Case& c, int rings, int steps) {
  const auto cells = c.in_out("cells", kI32, {rings, kCells}, integers(0, 65'535));
  c.scalar("rings", rings);
  c.scalar("steps", steps);
  const auto evolve = [=] {
    std::vector<double> state(cells.size());
    for (Index i = 0; i < cells.size(); ++i) state[i] = cells[i];
    for (int step = 0; step < steps; ++step) state = after_one_step(state);
    return state;
  };
  c.expect(cells, whole(evolve));
}

void cases(Cases& cases) {
  cases.add(xor_ring, 1, 1);
  cases.add(xor_ring, 1, 2);
  cases.add(xor_ring, 3, 7);
  cases.add(xor_ring, 5, 45);
}

const Registration registration({.name = "xor_ring", .cases = cases});

}  // namespace
}  // namespace workbook
