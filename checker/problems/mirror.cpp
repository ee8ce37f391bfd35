// out[y][x] = in[y][width - 1 - x], for RGB pixels.

#include "problems/problem.hpp"

namespace workbook {
namespace {

void mirror(Case& c, int width, int height) {
  const auto in = c.input("in", kU8, {height, width, 3}, integers(0, 255));
  const auto out = c.output("out", kU8, {height, width, 3});
  c.scalar("width", width);
  c.scalar("height", height);
  c.expect(out, [=](Index i) {
    const Index y = i / 3 / width, x = i / 3 % width;
    return in[(y * width + width - 1 - x) * 3 + i % 3];
  });
}

void cases(Cases& cases) {
  for (const auto [height, width] : ragged_rectangles()) cases.add(mirror, width, height);
}

const Registration registration({.name = "mirror", .cases = cases});

}  // namespace
}  // namespace workbook
