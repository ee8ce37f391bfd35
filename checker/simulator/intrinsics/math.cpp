#include <sim/abi.h>
#include <sim/math.h>
#include <sim/rounding.h>

#include <limits>
#include <numbers>

namespace {

using std::numbers::pi;
using std::numbers::sqrt2;

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

// The x in [low, high] at which a rising function reaches y, to the last bit.
template <typename Function>
double invert(Function function, double y, double low, double high) {
  // NOLINTNEXTLINE(bugprone-float-loop-counter): it halves until no double lies between the ends.
  for (double middle = (low + high) / 2; low < middle && middle < high; middle = (low + high) / 2) {
    (function(middle) < y ? low : high) = middle;
  }
  return high;
}

// The modified Bessel function of the first kind, by its series, whose terms all have one sign.
double bessel_i(int order, double x) {
  double term = order == 0 ? 1 : x / 2;
  double sum = 0;
  for (int k = 1; sum + term != sum && !isnan(sum); ++k) {
    sum += term;
    term *= x * x / 4 / (k * (k + order));
  }
  return sum;
}

template <typename T>
double length_of(int count, const T* sides) {
  double length = 0;
  for (int i = 0; i < count; ++i) {
    T side;
    sim::load(&side, &sides[i], sizeof side);
    length = hypot(length, double{side});
  }
  return length;
}

}  // namespace

// Floats are computed as doubles, which is more accurate than CUDA promises.
#define SIM_DEFINE_FLOAT(name) \
  SIM_C_FUNCTION(float name##f(float x)) { return static_cast<float>(name(double{x})); }
SIM_FOR_EACH_EXTRA_FUNCTION(SIM_DEFINE_FLOAT)

SIM_C_FUNCTION(double rsqrt(double x)) { return 1 / sqrt(x); }
SIM_C_FUNCTION(double rcbrt(double x)) { return 1 / cbrt(x); }
SIM_C_FUNCTION(double exp10(double x)) { return pow(10.0, x); }

// Reducing x first is exact, so whole numbers give exactly zero.
SIM_C_FUNCTION(double sinpi(double x)) {
  const double turn = remainder(x, 2.0);
  if (turn == 0 || fabs(turn) == 1) return copysign(0.0, x);
  return sin(pi * (fabs(turn) > 0.5 ? copysign(1.0, turn) - turn : turn));
}

SIM_C_FUNCTION(double cospi(double x)) { return sinpi(0.5 - fabs(remainder(x, 2.0))); }

SIM_C_FUNCTION(double erfcinv(double y)) {
  constexpr double kWhereErfcUnderflows = 28;
  if (!(y > 0 && y < 2)) return y == 0 ? kInfinity : y == 2 ? -kInfinity : kNan;
  if (y > 0.5) return erfinv(1 - y);
  return invert([](double x) { return -erfc(x); }, -y, 0, kWhereErfcUnderflows);
}

SIM_C_FUNCTION(double erfinv(double y)) {
  if (y == 0 || isnan(y)) return y;
  if (fabs(y) > 0.5) return copysign(erfcinv(1 - fabs(y)), y);
  return copysign(invert([](double x) { return erf(x); }, fabs(y), 0, 1), y);
}

// Where exp(x * x) would overflow, a continued fraction converges in a few terms.
SIM_C_FUNCTION(double erfcx(double x)) {
  if (x < 10) return exp(x * x) * erfc(x);
  double fraction = x;
  for (int term = 20; term > 0; --term) fraction = x + term / 2.0 / fraction;
  return std::numbers::inv_sqrtpi / fraction;
}

SIM_C_FUNCTION(double normcdf(double x)) { return erfc(-x / sqrt2) / 2; }
SIM_C_FUNCTION(double normcdfinv(double y)) { return -sqrt2 * erfcinv(2 * y); }

SIM_C_FUNCTION(double cyl_bessel_i0(double x)) { return bessel_i(0, x); }
SIM_C_FUNCTION(double cyl_bessel_i1(double x)) { return bessel_i(1, x); }

// The hardware multiplies by a reciprocal, which is zero for the largest divisors.
float __fdividef(float x, float y) { return fabsf(y) > 0x1p126f ? x * copysignf(0, y) : x / y; }
float __saturatef(float x) { return x > 0 ? fminf(x, 1) : 0; }

namespace sim {
namespace {

// The hardware takes an angle in turns, and a float keeps few digits of a large one.
double in_turns(float radians) {
  return multiply(Rounding::kTowardZero, radians, static_cast<float>(0.5 / pi));
}

}  // namespace

double length(int count, const float* sides) { return length_of(count, sides); }
double length(int count, const double* sides) { return length_of(count, sides); }

float fast_exp(float x) { return exp2f(x * std::numbers::log2e_v<float>); }
float fast_exp10(float x) { return exp2f(x * log2f(10)); }
float fast_log(float x) { return log2f(x) * std::numbers::ln2_v<float>; }
float fast_log2(float x) { return log2f(x); }
float fast_log10(float x) { return log2f(x) * log10f(2); }
float fast_pow(float x, float y) { return exp2f(y * log2f(x)); }
float fast_sin(float x) { return static_cast<float>(sinpi(2 * in_turns(x))); }
float fast_cos(float x) { return static_cast<float>(cospi(2 * in_turns(x))); }
float fast_tan(float x) { return fast_sin(x) / fast_cos(x); }

}  // namespace sim
