// out[i] = i, for a grid of a given shape.

#include "problems/problem.hpp"

namespace workbook {
namespace {

void global_index(Case& c, int blocks, int block_size) {
  const auto out = c.output("out", kI32, {blocks * block_size});
  c.scalar("blocks", blocks);
  c.scalar("block_size", block_size);
  c.expect(out, [](Index i) { return static_cast<double>(i); });
}

void cases(Cases& cases) {
  cases.add(global_index, 1, 1);
  cases.add(global_index, 1, 4);
  cases.add(global_index, 3, 4);
  cases.add(global_index, 7, 33);
  cases.add(global_index, 300, 5);
  cases.add(global_index, 3, 1024);
}

const Registration registration({.name = "global_index", .cases = cases});

}  // namespace
}  // namespace workbook
