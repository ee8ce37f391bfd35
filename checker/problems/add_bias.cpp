// out[row][col] = in[row][col] + bias[col]

#include "problems/problem.hpp"

namespace workbook {
namespace {

void add_bias(Case& c, int rows, int cols) {
  const auto in = c.input("in", kF32, {rows, cols}, uniform(-1, 1));
  const auto bias = c.input("bias", kF32, {cols}, uniform(-1, 1));
  const auto out = c.output("out", kF32, {rows, cols});
  c.scalar("rows", rows);
  c.scalar("cols", cols);
  c.stream();
  c.expect(out, [=](Index i) { return Approx(in[i]) + bias[i % cols]; });
}

void cases(Cases& cases) {
  for (const auto [rows, cols] : ragged_rectangles()) cases.add(add_bias, rows, cols);
  cases.add([](Case& c) {
    add_bias(c, 64, 128);
    c.measure();
  });
}

const Registration registration({.name = "add_bias", .cases = cases});

}  // namespace
}  // namespace workbook
