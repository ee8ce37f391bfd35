// out[row] = exp(in[row]) / Σ exp(in[row])

#include "problems/problem.hpp"

namespace workbook {
namespace {

// An online softmax rounds its running sum again whenever the maximum moves.
constexpr int kRescalings = 64;

struct Normaliser {
  double maximum = -INFINITY;
  Approx sum;
};

void softmax(Case& c, int rows, int cols, const Values& values) {
  const auto in = c.input("in", kF32, {rows, cols}, values);
  const auto out = c.output("out", kF32, {rows, cols});
  c.scalar("rows", rows);
  c.scalar("cols", cols);

  const auto normaliser = remembering([=](Index row) {
    Normaliser result;
    for (Index col = 0; col < cols; ++col) result.maximum = std::max(result.maximum, in(row, col));
    Sum sum;
    for (Index col = 0; col < cols; ++col) sum += exp(Approx(in(row, col)) - result.maximum);
    result.sum = sum.total(cols + kRescalings);
    return result;
  });
  c.expect(out, [=](Index i) {
    const auto [maximum, sum] = normaliser(i / cols);
    return exp(Approx(in[i]) - maximum) / sum;
  });
}

void far_from_zero(Case& c, int rows, int cols) {
  softmax(c, rows, cols, [cols](Index i, Random& random) {
    return (i / cols % 2 == 0 ? 1e4 : -1e4) + random.uniform(-4, 4);
  });
  c.note("rows near +10000 and near -10000");
}

// Only the row's true maximum is safe to subtract here, wherever in the row it is.
void one_peak(Case& c, int rows, int cols) {
  softmax(c, rows, cols, [rows, cols](Index i, Random& random) {
    const bool peak = i % cols == i / cols * (cols - 1) / (rows - 1);
    return random.uniform(-4, 4) + (peak ? 200 : 0);
  });
  c.note("one entry of each row far above the rest");
}

// Even rows start with a long masked stretch, and odd rows end with one.
void masked(Case& c, int rows, int cols) {
  softmax(c, rows, cols, [cols](Index i, Random& random) -> double {
    const Index from_open_end = i / cols % 2 == 0 ? cols - 1 - i % cols : i % cols;
    const bool hidden = from_open_end > cols / 4 || (from_open_end > 0 && random.chance(0.3));
    return hidden ? -INFINITY : random.uniform(-4, 4);
  });
  c.note("masked entries of -inf");
}

void cases(Cases& cases) {
  for (const auto [rows, cols] : {Rectangle{1, 1},
                                  {2, 3},
                                  {37, 1},
                                  {3, 31},
                                  {2, 32},
                                  {5, 33},
                                  {3, 255},
                                  {2, 257},
                                  {3, 1025},
                                  {261, 5},
                                  {2, 4099}}) {
    cases.add(softmax, rows, cols, uniform(-4, 4));
  }
  for (const int cols : {5, 1100}) {
    cases.add(far_from_zero, 4, cols);
    cases.add(one_peak, 6, cols);
    cases.add(masked, 4, cols);
  }
}

const Registration registration({.name = "softmax", .cases = cases});

}  // namespace
}  // namespace workbook
