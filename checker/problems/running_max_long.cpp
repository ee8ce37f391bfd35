// The running maximum of one array of at most 65,536 elements.

#include "problems/problem.hpp"

namespace workbook {
namespace {

// The values are negative and mostly low. Now and then one is higher than any before, and it has
// to be carried across the tiles that follow.
void running_max_long(Case& c, int n, int records) {
  const auto values = [=](Index i, Random& random) {
    const double low = random.uniform(-4.0 * n, -2.0 * n);
    return random.chance(double(records) / n) ? double(i - n) : low;
  };
  const auto in = c.input("in", kF32, {n}, values);
  const auto out = c.output("out", kF32, {n});
  c.scalar("n", n);
  c.expect(out, whole([=] {
             std::vector<double> best(n, in[0]);
             for (int i = 1; i < n; ++i) best[i] = std::max(best[i - 1], in[i]);
             return best;
           }));
  if (n == 5000) c.measure();
}

void cases(Cases& cases) {
  for (const int n : {1, 33, 255, 256, 257, 513, 1000}) cases.add(running_max_long, n, n / 20);
  cases.add(running_max_long, 5000, 8);
  cases.add(running_max_long, 65536, 40);
}

const Registration registration({.name = "running_max_long", .cases = cases});

}  // namespace
}  // namespace workbook
