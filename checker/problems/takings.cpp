// The running total of the positive amounts, each less a fee.

#include "problems/problem.hpp"

namespace workbook {
namespace {

void takings(Case& c, int n, double share_of_sales) {
  // Some sales are smaller than the fee, so the order of keeping and subtracting matters.
  const auto till = [=](Index, Random& random) {
    if (random.chance(share_of_sales)) return double(random.integer(1, 500));
    return random.chance(0.5) ? 0.0 : double(random.integer(-500, -1));
  };
  const auto amounts = c.input("amounts", kI32, {n}, till);
  const auto totals = c.output("totals", kI32, {n});
  const auto sales = c.output("sales", kI32, {1}, Place::kHost);
  const int fee = c.scalar("fee", c.random().integer(10, 40));
  c.scalar("n", n);

  std::vector<double> so_far;
  double total = 0;
  for (int i = 0; i < n; ++i) {
    if (amounts[i] > 0) so_far.push_back(total += amounts[i] - fee);
  }
  c.expect(totals,
           [=](Index i) { return i < std::ssize(so_far) ? Approx(so_far[i]) : unspecified(); });
  c.expect(sales, [=](Index) { return double(so_far.size()); });
  if (share_of_sales == 0) c.note("no sales");
}

void cases(Cases& cases) {
  cases.add(takings, 1, 1.0);
  cases.add(takings, 8, 0.6);
  cases.add(takings, 20, 0.0);
  for (const int n : {257, 100'003}) cases.add(takings, n, 0.6);
}

const Registration registration({.name = "takings", .cases = cases, .launches_kernel = false});

}  // namespace
}  // namespace workbook
