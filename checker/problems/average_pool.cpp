// The mean of each window × window square, or of its part inside the picture.

#include "problems/problem.hpp"

namespace workbook {
namespace {

void average_pool(Case& c, int width, int height, int window) {
  const int out_width = (width + window - 1) / window, out_height = (height + window - 1) / window;
  const auto in = c.input("in", kF32, {height, width}, uniform(0, 1));
  const auto out = c.output("out", kF32, {out_height, out_width});
  c.scalar("width", width);
  c.scalar("height", height);
  c.scalar("window", window);
  c.expect(out, [=](Index i) {
    const Index left = i % out_width * window, right = std::min<Index>(left + window, width);
    const Index top = i / out_width * window, bottom = std::min<Index>(top + window, height);
    Sum sum;
    for (Index y = top; y < bottom; ++y) {
      for (Index x = left; x < right; ++x) sum += in(y, x);
    }
    return sum.total() / static_cast<double>((right - left) * (bottom - top));
  });
}

void cases(Cases& cases) {
  cases.add(average_pool, 1, 1, 1);
  cases.add(average_pool, 4, 2, 2);
  cases.add(average_pool, 5, 1, 2);
  cases.add(average_pool, 3, 2, 8);
  cases.add(average_pool, 7, 11, 3);
  cases.add(average_pool, 33, 17, 1);
  cases.add(average_pool, 64, 32, 2);
  cases.add(average_pool, 34, 135, 4);
  cases.add(average_pool, 261, 70, 3);
  cases.add(average_pool, 97, 203, 7);
}

const Registration registration({.name = "average_pool", .cases = cases});

}  // namespace
}  // namespace workbook
