// out[y][x] = in[top + y][left + x], where the rows of both arrays are padded.

#include "problems/problem.hpp"

namespace workbook {
namespace {

void pitched_crop(Case& c, int width, int height) {
  const int left = 1 + width % 5, top = 1 + height % 3;
  const Index in_floats = (left + width) / 32 * 32 + 32;
  const Index out_floats = width / 4 * 4 + 4;
  const auto in = c.input("in", kF32, {top + height, in_floats}, uniform(0, 1));
  c.scalar("in_pitch", in_floats * 4);
  c.scalar("left", left);
  c.scalar("top", top);
  const auto out = c.in_out("out", kF32, {height, out_floats}, uniform(-2, -1));
  c.scalar("out_pitch", out_floats * 4);
  c.scalar("width", width);
  c.scalar("height", height);
  c.expect(out, [=](Index i) {
    const Index y = i / out_floats, x = i % out_floats;
    return x < width ? in(top + y, left + x) : out[i];
  });
}

void cases(Cases& cases) {
  for (const auto [height, width] : ragged_rectangles()) cases.add(pitched_crop, width, height);
}

const Registration registration({.name = "pitched_crop", .cases = cases});

}  // namespace
}  // namespace workbook
