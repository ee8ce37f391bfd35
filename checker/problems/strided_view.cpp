// Three grey pictures out of one RGB picture: a channel, a flip, and every second pixel.

#include "problems/problem.hpp"

namespace workbook {
namespace {

void strided_view(Case& c, int width, int height) {
  const int small_width = (width + 1) / 2, small_height = (height + 1) / 2;
  const auto rgb = c.input("rgb", kU8, {height, width, 3}, integers(0, 255));
  const auto green = c.output("green", kU8, {height, width});
  const auto upside_down = c.output("upside_down", kU8, {height, width});
  const auto thumbnail = c.output("thumbnail", kU8, {small_height, small_width});
  c.scalar("width", width);
  c.scalar("height", height);

  const auto at = [=](Index x, Index y, int channel) { return rgb[(y * width + x) * 3 + channel]; };
  c.expect(green, [=](Index i) { return at(i % width, i / width, 1); });
  c.expect(upside_down, [=](Index i) { return at(i % width, height - 1 - i / width, 0); });
  c.expect(thumbnail, [=](Index i) { return at(i % small_width * 2, i / small_width * 2, 2); });
}

void cases(Cases& cases) {
  for (const auto [height, width] : ragged_rectangles()) cases.add(strided_view, width, height);
}

const Registration registration({.name = "strided_view", .cases = cases});

}  // namespace
}  // namespace workbook
