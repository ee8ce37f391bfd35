// out[y][x] = in[y][x]·(x + 1) / width

#include "problems/problem.hpp"

namespace workbook {
namespace {

void fade(Case& c, int width, int height) {
  const auto in = c.input("in", kF32, {height, width}, uniform(0.5, 1));
  const auto out = c.output("out", kF32, {height, width});
  c.scalar("width", width);
  c.scalar("height", height);
  c.expect(out,
           [=](Index i) { return Approx(in[i]) * static_cast<double>(i % width + 1) / width; });
}

void cases(Cases& cases) {
  for (const auto [height, width] : ragged_rectangles()) cases.add(fade, width, height);
}

const Registration registration({.name = "fade", .cases = cases});

}  // namespace
}  // namespace workbook
