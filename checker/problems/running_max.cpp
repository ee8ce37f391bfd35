// The running maximum along each row of a matrix with at most 256 columns.

#include "problems/problem.hpp"

namespace workbook {
namespace {

void running_max(Case& c, int rows, int cols) {
  // Rows start below 0, and drift up so that records keep falling to the end.
  const auto rising = [=](Index i, Random& random) {
    return i % cols * 0.5 + random.uniform(-90, -50);
  };
  const auto in = c.input("in", kF32, {rows, cols}, rising);
  const auto out = c.output("out", kF32, {rows, cols});
  c.scalar("rows", rows);
  c.scalar("cols", cols);
  c.expect(out, [=](Index i) {
    double best = in[i];
    for (Index earlier = i - i % cols; earlier < i; ++earlier) best = std::max(best, in[earlier]);
    return best;
  });
  if (cols == 256) c.measure();
}

// A record at the very start must travel the whole row, which takes every round of the scan.
void early_record(Case& c, int rows, int cols) {
  const auto falling = [=](Index i, Random& random) { return -(i % cols) - random.uniform(1, 2); };
  const auto in = c.input("in", kF32, {rows, cols}, falling);
  const auto out = c.output("out", kF32, {rows, cols});
  c.scalar("rows", rows);
  c.scalar("cols", cols);
  c.note("the first value of each row is its highest");
  c.expect(out, [=](Index i) { return in(i / cols, 0); });
}

void cases(Cases& cases) {
  for (const int cols : {1, 2, 31, 33}) cases.add(running_max, 1, cols);
  for (const int cols : {32, 100, 255}) cases.add(running_max, 3, cols);
  cases.add(early_record, 3, 256);
  cases.add(running_max, 8, 256);
}

const Registration registration({.name = "running_max", .cases = cases});

}  // namespace
}  // namespace workbook
