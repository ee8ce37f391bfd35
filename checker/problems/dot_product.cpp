// result = a[0]·b[0] + ... + a[n - 1]·b[n - 1]

#include "problems/problem.hpp"

namespace workbook {
namespace {

void dot_of(Case& c, int n, const Values& a_values, const Values& b_values) {
  const auto a = c.input("a", kF32, {n}, a_values);
  const auto b = c.input("b", kF32, {n}, b_values);
  const auto result = c.output("result", kF32, {1});
  c.scalar("n", n);
  c.expect(result, [=](Index) {
    Sum sum;
    for (Index i = 0; i < n; ++i) sum += Approx(a[i]) * b[i];
    return sum.total();
  });
}

void whole_numbers(Case& c, int n) {
  dot_of(c, n, exactly_summable(n), integers(1, 3));
  c.note("whole numbers");
}

void cases(Cases& cases) {
  for (const int n : ragged_lengths()) {
    cases.add(whole_numbers, n);
    if (n % 2 == 1) cases.add(dot_of, n, uniform(-1, 1), uniform(-1, 1));
  }
  cases.add([](Case& c) {
    whole_numbers(c, 1 << 16);
    c.measure();
  });
  cases.add(whole_numbers, 70'001);
}

const Registration registration({.name = "dot_product", .cases = cases});

}  // namespace
}  // namespace workbook
