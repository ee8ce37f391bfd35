// total = in[0] + in[1] + ... + in[n - 1]

#include "problems/problem.hpp"

namespace workbook {
namespace {

void sum_of(Case& c, int n, const Values& values) {
  const auto in = c.input("in", kF32, {n}, values);
  const auto total = c.output("total", kF32, {1});
  c.scalar("n", n);
  c.expect(total, [=](Index) {
    Sum sum;
    for (Index i = 0; i < n; ++i) sum += in[i];
    return sum.total();
  });
}

void whole_numbers(Case& c, int n) {
  sum_of(c, n, exactly_summable(n));
  c.note("whole numbers");
}

void cases(Cases& cases) {
  for (const int n : ragged_lengths()) {
    cases.add(whole_numbers, n);
    if (n % 2 == 1) cases.add(sum_of, n, uniform(-1, 1));
  }
  cases.add(whole_numbers, 70'001);  // More blocks of 256 than one such block has threads.
}

const Registration registration({.name = "reduce_sum", .cases = cases});

}  // namespace
}  // namespace workbook
