// out = min(|gx| + |gy|, 255) with Sobel's weights, and the nearest pixel beyond the edges.

#include "problems/problem.hpp"

namespace workbook {
namespace {

void sobel(Case& c, int width, int height, int brightest) {
  const auto in = c.input("in", kU8, {height, width}, integers(1, brightest));
  const auto out = c.output("out", kU8, {height, width});
  c.scalar("width", width);
  c.scalar("height", height);
  c.expect(out, [=](Index i) {
    const auto at = [&](int dx, int dy) {
      return in(std::clamp<Index>(i / width + dy, 0, height - 1),
                std::clamp<Index>(i % width + dx, 0, width - 1));
    };
    const double gx = at(1, -1) + 2 * at(1, 0) + at(1, 1) - at(-1, -1) - 2 * at(-1, 0) - at(-1, 1);
    const double gy = at(-1, 1) + 2 * at(0, 1) + at(1, 1) - at(-1, -1) - 2 * at(0, -1) - at(1, -1);
    return std::min(std::abs(gx) + std::abs(gy), 255.0);
  });
}

void cases(Cases& cases) {
  // In full-range noise most pixels come out as 255, which would hide a wrong weight.
  for (const auto [height, width] : ragged_rectangles()) cases.add(sobel, width, height, 40);
  cases.add([](Case& c) {
    sobel(c, 70, 45, 255);
    c.note("edges strong enough to pass 255");
  });
}

const Registration registration({.name = "sobel", .cases = cases});

}  // namespace
}  // namespace workbook
