// d_in[row][col] = d_sums[row]

#include "problems/problem.hpp"

namespace workbook {
namespace {

void row_sums_backward(Case& c, int rows, int cols) {
  const auto d_sums = c.input("d_sums", kF32, {rows}, uniform(-1, 1));
  const auto d_in = c.output("d_in", kF32, {rows, cols});
  c.scalar("rows", rows);
  c.scalar("cols", cols);
  c.stream();
  c.expect(d_in, [=](Index i) { return d_sums[i / cols]; });
}

void cases(Cases& cases) {
  for (const auto [rows, cols] : ragged_rectangles()) cases.add(row_sums_backward, rows, cols);
}

const Registration registration({.name = "row_sums_backward", .cases = cases});

}  // namespace
}  // namespace workbook
