// d_in[row] = out[row] · (d_out[row] − Σ out[row] · d_out[row])

#include "problems/problem.hpp"

namespace workbook {
namespace {

// Rows that add up to 1, with some entries masked to 0. Most of a row lies in one entry, in a new
// place each time, so that a sum which loses that term is far out however long it is.
std::vector<double> probabilities(Random& random, int rows, int cols) {
  std::vector<double> all;
  for (int row = 0; row < rows; ++row) {
    std::vector<double> shares(cols);
    for (double& share : shares) share = random.chance(0.1) ? 0 : random.uniform(0.1, 1);
    shares[row == 0 ? cols - 1 : random.integer(0, cols - 1)] = cols;
    const double total = std::accumulate(shares.begin(), shares.end(), 0.0);
    for (const double share : shares) all.push_back(share / total);
  }
  return all;
}

void softmax_backward(Case& c, int rows, int cols) {
  const auto out = c.input("out", kF32, {rows, cols}, probabilities(c.random(), rows, cols));
  const auto d_out = c.input("d_out", kF32, {rows, cols}, uniform(-1, 1));
  const auto d_in = c.output("d_in", kF32, {rows, cols});
  c.scalar("rows", rows);
  c.scalar("cols", cols);
  c.stream();

  const auto average = remembering([=](Index row) {
    Sum sum;
    for (Index col = 0; col < cols; ++col) sum += Approx(out(row, col)) * d_out(row, col);
    return sum.total();
  });
  // Multiplied out, which rounds the most.
  c.expect(d_in, [=](Index i) { return Approx(out[i]) * d_out[i] - out[i] * average(i / cols); });
}

void cases(Cases& cases) {
  for (const auto [rows, cols] : ragged_rectangles()) cases.add(softmax_backward, rows, cols);
  cases.add(softmax_backward, 3, 1100);
  cases.add([](Case& c) {
    softmax_backward(c, 16, 256);
    c.measure();
  });
}

const Registration registration({.name = "softmax_backward", .cases = cases});

}  // namespace
}  // namespace workbook
