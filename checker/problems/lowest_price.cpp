// lowest[day] = the smallest of prices[day][0 ... 63]

#include "problems/problem.hpp"

namespace workbook {
namespace {

constexpr int kPricesPerDay = 64;

void lowest_price(Case& c, int days) {
  // Each day's lowest price is one place further on, so 64 days try every place.
  const Generator with_a_bargain = [](Index i, Random& random) {
    const bool bargain = i % kPricesPerDay == (i / kPricesPerDay + 37) % kPricesPerDay;
    return bargain ? random.uniform(1, 9) : random.uniform(10, 99);
  };
  const auto prices = c.input("prices", kF32, {days, kPricesPerDay}, with_a_bargain);
  const auto lowest = c.output("lowest", kF32, {days});
  c.scalar("days", days);
  c.expect(lowest, [=](Index day) {
    double low = prices(day, 0);
    for (Index i = 1; i < kPricesPerDay; ++i) low = std::min(low, prices(day, i));
    return low;
  });
}

void cases(Cases& cases) {
  cases.add(lowest_price, 1);
  cases.add([](Case& c) {
    lowest_price(c, 50);
    c.measure();
  });
  cases.add(lowest_price, 67);
}

const Registration registration({.name = "lowest_price", .cases = cases});

}  // namespace
}  // namespace workbook
