// y = scales · (matrix · x), with a matrix of signed bytes

#include "problems/problem.hpp"

namespace workbook {
namespace {

void gemv_int8(Case& c, int rows, int cols, const Values& weights, const Values& inputs) {
  const auto matrix = c.input("matrix", kI8, {rows, cols}, weights);
  const auto scales = c.input("scales", kF32, {rows}, uniform(0.001, 0.01));
  const auto x = c.input("x", kBf16, {cols}, inputs);
  const auto y = c.output("y", kBf16, {rows});
  c.scalar("rows", rows);
  c.scalar("cols", cols);
  c.stream();
  c.set_work(
      {.bytes = static_cast<double>(matrix.bytes() + scales.bytes() + x.bytes() + y.bytes())});
  c.expect(y, [=](Index row) {
    // Scaling each weight is as sound as scaling the sum, and has the wider bound of the two.
    Sum sum;
    for (Index col = 0; col < cols; ++col) sum += Approx(matrix(row, col)) * scales[row] * x[col];
    return sum.total();
  });
}

void any_bytes(Case& c, int rows, int cols) {
  gemv_int8(c, rows, cols, integers(-128, 127), uniform(-1, 1));
}

// Most of a long row is zero, so that the bound stays well below one term.
void sparse_signs(Case& c, int rows, int cols) {
  const Generator sign = [](Index, Random& random) { return random.chance(0.5) ? 1 : -1; };
  const Generator mostly_zero = [cols](Index i, Random& random) {
    const bool at_an_end = i % cols < 16 || i % cols >= cols - 16;
    return at_an_end || random.chance(0.02) ? random.integer(0, 1) * 2 - 1 : 0;
  };
  gemv_int8(c, rows, cols, mostly_zero, sign);
  c.note("every element is 1, 0 or -1");
}

void cases(Cases& cases) {
  for (const auto [rows, cols] :
       {Rectangle{1, 16}, {2, 48}, {4, 512}, {9, 528}, {131, 32}, {33, 576}, {5, 2064}}) {
    cases.add(any_bytes, rows, cols);
  }
  cases.add(sparse_signs, 7, 12304);
  cases.add([](Case& c) {
    any_bytes(c, 32, 4096);
    c.measure();
  });
}

void benchmarks(Cases& cases) { cases.add(any_bytes, 24576, 4096); }

const Registration registration({.name = "gemv_int8", .cases = cases, .benchmarks = benchmarks});

}  // namespace
}  // namespace workbook
