// data = 2·data on a given grid, and how many elements a grid-stride loop gives each thread.

#include "problems/problem.hpp"

namespace workbook {
namespace {

void fixed_grid(Case& c, int n, int blocks, int block_size) {
  const int threads = blocks * block_size;
  const auto data = c.in_out("data", kF32, {n}, uniform(1, 9));
  c.scalar("n", n);
  const auto taken = c.output("taken", kI32, {threads});
  c.scalar("blocks", blocks);
  c.scalar("block_size", block_size);

  c.expect(data, [=](Index i) { return 2 * data[i]; });
  c.expect(taken, [=](Index thread) {
    const Index whole_rounds = n / threads;
    return static_cast<double>(whole_rounds + (thread < n % threads));
  });
}

void cases(Cases& cases) {
  cases.add(fixed_grid, 1, 1, 1);
  cases.add(fixed_grid, 10, 1, 4);
  cases.add(fixed_grid, 24, 3, 4);
  cases.add(fixed_grid, 33, 2, 64);
  cases.add(fixed_grid, 257, 1, 1);
  cases.add(fixed_grid, 1000, 7, 33);
  cases.add(fixed_grid, 20'001, 4, 256);
}

const Registration registration({.name = "fixed_grid", .cases = cases});

}  // namespace
}  // namespace workbook
