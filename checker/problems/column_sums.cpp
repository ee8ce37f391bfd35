// sums[col] = the sum of in[row][col] over the rows

#include "problems/problem.hpp"

namespace workbook {
namespace {

void column_sums(Case& c, int rows, int cols, const Values& values) {
  const auto in = c.input("in", kF32, {rows, cols}, values);
  const auto sums = c.output("sums", kF32, {cols});
  c.scalar("rows", rows);
  c.scalar("cols", cols);
  c.stream();
  c.expect(sums, [=](Index col) {
    Sum sum;
    for (Index row = 0; row < rows; ++row) sum += in(row, col);
    return sum.total();
  });
}

void cases(Cases& cases) {
  for (const auto [rows, cols] : ragged_rectangles()) {
    cases.add(column_sums, rows, cols, uniform(-1, 1));
  }
  cases.add(column_sums, 3, 1100, uniform(-1, 1));
  cases.add(column_sums, 1100, 3, exactly_summable(1100));
  cases.add([](Case& c) {
    column_sums(c, 64, 256, uniform(-1, 1));
    c.measure();
  });
}

const Registration registration({.name = "column_sums", .cases = cases});

}  // namespace
}  // namespace workbook
