// cost[i] = prices[item[i]], where the prices and the last cost are on the host.

#include "problems/problem.hpp"

namespace workbook {
namespace {

void price_list(Case& c, int n) {
  const int kinds = 5 + n / 8;
  const auto item = c.input("item", kI32, {n}, integers(0, kinds - 1));
  const auto prices = c.input("prices", kF32, {kinds}, uniform(1, 100), Place::kHost);
  c.scalar("kinds", kinds);
  const auto cost = c.output("cost", kF32, {n});
  const auto last_cost = c.output("last_cost", kF32, {1}, Place::kHost);
  c.scalar("n", n);

  const auto cost_of = [=](Index i) { return prices[static_cast<Index>(item[i])]; };
  c.expect(cost, cost_of);
  c.expect(last_cost, [=](Index) { return cost_of(n - 1); });
}

void cases(Cases& cases) {
  for (const int n : ragged_lengths()) cases.add(price_list, n);
}

const Registration registration({.name = "price_list", .cases = cases});

}  // namespace
}  // namespace workbook
