// With p = softmax(logits[row]):  losses[row] = −log p[label],
// d_logits[row] = d_losses[row] · (p − the label's one-hot row)

#include "problems/problem.hpp"

namespace workbook {
namespace {

// An online normaliser rounds its running sum again whenever the maximum moves.
constexpr int kRescalingsOfSum = 64;

void cross_entropy(Case& c, int rows, int cols, const Values& values) {
  const auto logits = c.input("logits", kF32, {rows, cols}, values);
  const auto labels = c.input("labels", kI32, {rows}, integers(0, cols - 1));
  const auto d_losses = c.input("d_losses", kF32, {rows}, uniform(0.1, 2));
  const auto losses = c.output("losses", kF32, {rows});
  const auto d_logits = c.output("d_logits", kF32, {rows, cols});
  c.scalar("rows", rows);
  c.scalar("cols", cols);
  c.stream();

  // Many sound kernels add the maximum to the logarithm, and round there. That is allowed for.
  const auto log_normaliser = remembering([=](Index row) {
    double maximum = -INFINITY;
    for (Index col = 0; col < cols; ++col) maximum = std::max(maximum, logits(row, col));
    Sum sum;
    for (Index col = 0; col < cols; ++col) sum += exp(Approx(logits(row, col)) - maximum);
    return log(sum.total(cols + kRescalingsOfSum)) + maximum;
  });
  const auto label = [=](Index row) { return static_cast<Index>(labels[row]); };
  c.expect(losses, [=](Index row) { return log_normaliser(row) - logits(row, label(row)); });
  c.expect(d_logits, [=](Index i) {
    const Index row = i / cols;
    const Approx share = exp(logits[i] - log_normaliser(row)) * d_losses[row];
    return i % cols == label(row) ? share - d_losses[row] : share;
  });
}

void large_logits(Case& c, int cols) {
  cross_entropy(c, 4, cols, [cols](Index i, Random& random) {
    return (i / cols % 2 == 0 ? 1e4 : -1e4) + random.uniform(-4, 4);
  });
  c.note("rows near +10000 and near -10000");
}

void sure_of_one_class(Case& c, int cols) {
  constexpr int kRows = 12;
  cross_entropy(c, kRows, cols, [cols](Index i, Random& random) {
    const bool peak = i % cols == i / cols * (cols - 1) / (kRows - 1);
    return random.uniform(-4, 4) + (peak ? 200 : 0);
  });
  c.note("one logit of each row far above the rest");
}

void cases(Cases& cases) {
  for (const auto [rows, cols] : ragged_rectangles()) {
    cases.add(cross_entropy, rows, cols, uniform(-4, 4));
  }
  for (const int cols : {10, 1100}) {
    cases.add(large_logits, cols);
    cases.add(sure_of_one_class, cols);
  }
}

const Registration registration({.name = "cross_entropy", .cases = cases});

}  // namespace
}  // namespace workbook
