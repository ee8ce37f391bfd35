// out = log(in) in even columns, and exp(in) in odd ones.

#include "problems/problem.hpp"

namespace workbook {
namespace {

void column_curves(Case& c, int width, int height) {
  const auto in = c.input("in", kF32, {height, width}, uniform(1.5, 4));
  const auto out = c.output("out", kF32, {height, width});
  c.scalar("width", width);
  c.scalar("height", height);
  c.expect(out, [=](Index i) {
    const Approx value = in[i];
    return i % width % 2 == 0 ? log(value) : exp(value);
  });
}

void cases(Cases& cases) {
  for (const auto [height, width] : ragged_rectangles()) cases.add(column_curves, width, height);
  cases.add([](Case& c) {
    column_curves(c, 256, 32);
    c.measure();
  });
}

const Registration registration({.name = "column_curves", .cases = cases});

}  // namespace
}  // namespace workbook
