#include "problems/kit/approx.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>

namespace workbook {
namespace {

// The bounds on intrinsics are those of the CUDA Programming Guide, which states them in ulps.
constexpr double kUlp = 2 * kRounding;
constexpr double kLargestExactWhole = 0x1p24;

bool is_exact_whole(Approx x) { return x.error == 0 && x.value == std::rint(x.value); }

// Adds an operation's own error. FLT_MIN is for results that are flushed to zero.
Approx widened(double value, double error, double relative) {
  if (std::isinf(value)) return value;
  return {value, error + (std::abs(value) + error) * relative + FLT_MIN};
}

Approx rounded(double value, double error, Approx a, Approx b) {
  if (is_exact_whole(a) && is_exact_whole(b) && std::abs(value) <= kLargestExactWhole) return value;
  return widened(value, error, kRounding);
}

// How far a monotonic function moves when its argument is off by its error.
double swing(double (*function)(double), Approx x) {
  if (x.error == 0) return 0;
  const double value = function(x.value);
  return std::fmax(std::abs(function(x.value + x.error) - value),
                   std::abs(function(x.value - x.error) - value));
}

// __sinf and __cosf have an absolute error, and first scale the angle to turns, rounding twice.
Approx wave(double value, Approx angle) {
  return {value, angle.error + std::abs(angle.value) * 2 * kUlp + 0x1p-21};
}

}  // namespace

Approx unspecified() { return {0, INFINITY}; }

Approx operator+(Approx a, Approx b) { return rounded(a.value + b.value, a.error + b.error, a, b); }
Approx operator-(Approx a, Approx b) { return a + -b; }
Approx operator-(Approx a) { return {-a.value, a.error}; }

Approx operator*(Approx a, Approx b) {
  const double error = std::abs(a.value) * b.error + (std::abs(b.value) + b.error) * a.error;
  return rounded(a.value * b.value, error, a, b);
}

Approx operator/(Approx a, Approx b) {
  const double value = a.value / b.value;
  const double least_divisor = std::max(std::abs(b.value) - b.error, DBL_MIN);
  // Two ulps for a fast reciprocal, and one more for multiplying by it.
  return widened(value, (a.error + std::abs(value) * b.error) / least_divisor, 3 * kUlp);
}

Approx exp(Approx x) {
  if (std::isinf(x.value)) return std::exp(x.value);
  return widened(std::exp(x.value), swing(std::exp, x), (2 + 1.173 * std::abs(x.value)) * kUlp);
}

Approx log(Approx x) { return widened(std::log(x.value), swing(std::log, x) + 0x1p-21, 3 * kUlp); }
Approx sqrt(Approx x) { return widened(std::sqrt(x.value), swing(std::sqrt, x), 3 * kUlp); }

Approx rsqrt(Approx x) {
  constexpr auto function = [](double value) { return 1 / std::sqrt(value); };
  return widened(function(x.value), swing(function, x), 3 * kUlp);
}

Approx sin(Approx x) { return wave(std::sin(x.value), x); }
Approx cos(Approx x) { return wave(std::cos(x.value), x); }

Approx max(Approx a, Approx b) { return {std::max(a.value, b.value), std::max(a.error, b.error)}; }

Approx kept_as(Element type, Approx x) {
  if (type == Element::kBf16) return widened(x.value, x.error, 0x1p-8);
  if (type == Element::kF16) return widened(x.value, x.error + 0x1p-25, 0x1p-11);
  return widened(x.value, x.error, kRounding);
}

Sum& Sum::operator+=(Approx term) {
  value_ += term.value;
  error_ += term.error;
  magnitude_ += std::abs(term.value) + term.error;
  whole_ = whole_ && is_exact_whole(term);
  ++terms_;
  return *this;
}

Approx Sum::total(std::int64_t depth) const {
  if (whole_ && magnitude_ <= kLargestExactWhole) return value_;
  return {value_, error_ + magnitude_ * std::expm1(static_cast<double>(depth) * kRounding)};
}

}  // namespace workbook
