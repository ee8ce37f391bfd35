// y[i] = the sum of coefficients[k]·x[i]^k, for k from 0 to 7

#include "problems/problem.hpp"

namespace workbook {
namespace {

constexpr int kTerms = 8;

void polynomial(Case& c, int n) {
  const auto coefficients = c.input("coefficients", kF32, {kTerms}, uniform(0.5, 2), Place::kHost);
  const auto x = c.input("x", kF32, {n}, uniform(-1.5, 1.5));
  const auto y = c.output("y", kF32, {n});
  c.scalar("n", n);
  // Horner's rule rounds no term more often than this does.
  c.expect(y, [=](Index i) {
    Sum sum;
    Approx power = 1.0;
    for (Index k = 0; k < kTerms; ++k) {
      sum += power * coefficients[k];
      power = power * x[i];
    }
    return sum.total();
  });
}

void cases(Cases& cases) {
  for (const int n : ragged_lengths()) cases.add(polynomial, n);
  cases.add([](Case& c) {
    polynomial(c, 4096);
    c.measure();
  });
}

const Registration registration({.name = "polynomial", .cases = cases});

}  // namespace
}  // namespace workbook
