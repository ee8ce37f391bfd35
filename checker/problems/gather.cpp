// out[pick][field] = table[picks[pick]][field]

#include "problems/problem.hpp"

namespace workbook {
namespace {

constexpr int kRecords = 101;

void gather(Case& c, int count, int width) {
  const auto table = c.input("table", kF32, {kRecords, width}, uniform(-1, 1));
  const auto picks = c.input("picks", kI32, {count}, integers(0, kRecords - 1));
  const auto out = c.output("out", kF32, {count, width});
  c.scalar("count", count);
  c.scalar("width", width);
  c.expect(out, [=](Index i) { return table(static_cast<Index>(picks[i / width]), i % width); });
}

void cases(Cases& cases) {
  for (const auto [count, width] : ragged_rectangles()) cases.add(gather, count, width);
  cases.add(gather, 3, 1100);  // Wider than any block.
  cases.add([](Case& c) {
    gather(c, 256, 64);
    c.measure();
  });
}

const Registration registration({.name = "gather", .cases = cases});

}  // namespace
}  // namespace workbook
