// sums[row] = the sum of in[row][col] over the columns

#include "problems/problem.hpp"

namespace workbook {
namespace {

void row_sums(Case& c, int rows, int cols, const Values& values) {
  const auto in = c.input("in", kF32, {rows, cols}, values);
  const auto sums = c.output("sums", kF32, {rows});
  c.scalar("rows", rows);
  c.scalar("cols", cols);
  c.stream();
  c.expect(sums, [=](Index row) {
    Sum sum;
    for (Index col = 0; col < cols; ++col) sum += in(row, col);
    return sum.total();
  });
}

void cases(Cases& cases) {
  for (const auto [rows, cols] : ragged_rectangles()) {
    cases.add(row_sums, rows, cols, uniform(-1, 1));
  }
  cases.add(row_sums, 3, 1100, exactly_summable(1100));
  cases.add([](Case& c) {
    row_sums(c, 64, 256, uniform(-1, 1));
    c.measure();
  });
}

const Registration registration({.name = "row_sums", .cases = cases});

}  // namespace
}  // namespace workbook
