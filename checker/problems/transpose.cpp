// out[col][row] = in[row][col]

#include "problems/problem.hpp"

namespace workbook {
namespace {

void transpose(Case& c, int rows, int cols) {
  const auto in = c.input("in", kF32, {rows, cols}, uniform(-1, 1));
  const auto out = c.output("out", kF32, {cols, rows});
  c.scalar("rows", rows);
  c.scalar("cols", cols);
  c.expect(out, [=](Index i) { return in(i % rows, i / rows); });
}

void cases(Cases& cases) {
  for (const auto [rows, cols] : ragged_rectangles()) cases.add(transpose, rows, cols);
  cases.add([](Case& c) {
    transpose(c, 128, 256);
    c.measure();
  });
}

const Registration registration({.name = "transpose", .cases = cases});

}  // namespace
}  // namespace workbook
