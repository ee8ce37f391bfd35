#include <sim/rounding.h>

#include <array>
#include <cfenv>
#include <cmath>
#include <limits>

namespace sim {
namespace {

// The operands and the result pass through volatile variables, or the compiler would be free to
// move the arithmetic out from between the two changes of mode.
template <typename Operation, typename... T>
auto rounded(Rounding rounding, Operation operation, volatile T*... operands) {
  if (rounding == Rounding::kNearest) return operation(T{*operands}...);
  constexpr std::array kModes = {FE_TONEAREST, FE_TOWARDZERO, FE_UPWARD, FE_DOWNWARD};
  std::fesetround(kModes[static_cast<int>(rounding)]);
  const volatile auto result = operation(T{*operands}...);
  std::fesetround(FE_TONEAREST);
  return result;
}

template <typename To>
To clamp_to(double whole) {
  using Limits = std::numeric_limits<To>;
  if (whole >= static_cast<double>(Limits::max())) return Limits::max();
  return whole <= static_cast<double>(Limits::min()) ? Limits::min() : static_cast<To>(whole);
}

template <typename To>
constexpr To kTopBit = static_cast<To>(1ULL << (8 * sizeof(To) - 1));

}  // namespace

template <typename T>
T add(Rounding rounding, T a, T b) {
  return rounded(
      rounding, [](T x, T y) { return x + y; }, &a, &b);
}

template <typename T>
T multiply(Rounding rounding, T a, T b) {
  return rounded(
      rounding, [](T x, T y) { return x * y; }, &a, &b);
}

template <typename T>
T divide(Rounding rounding, T a, T b) {
  return rounded(
      rounding, [](T x, T y) { return x / y; }, &a, &b);
}

template <typename T>
T square_root(Rounding rounding, T a) {
  return rounded(
      rounding, [](T x) { return std::sqrt(x); }, &a);
}

template <typename T>
T multiply_add(Rounding rounding, T a, T b, T c) {
  return rounded(
      rounding, [](T x, T y, T z) { return std::fma(x, y, z); }, &a, &b, &c);
}

template <typename To, typename From>
To to_real(Rounding rounding, From x) {
  if (x == 0) return static_cast<To>(x);  // Some ways of converting would round 0 down to -0.
  return rounded(
      rounding, [](From value) { return static_cast<To>(value); }, &x);
}

double round_to_whole(Rounding rounding, double x) {
  switch (rounding) {
    case Rounding::kTowardZero:
      return std::trunc(x);
    case Rounding::kUp:
      return std::ceil(x);
    case Rounding::kDown:
      return std::floor(x);
    default:
      return std::rint(x);
  }
}

// A GPU turns NaN into 0, unless either type has 64 bits.
template <typename To>
To to_integer(Rounding rounding, float x) {
  return std::isnan(x) && sizeof(To) < 8 ? 0 : to_integer<To>(rounding, double{x});
}

template <typename To>
To to_integer(Rounding rounding, double x) {
  return std::isnan(x) ? kTopBit<To> : clamp_to<To>(round_to_whole(rounding, x));
}

#define SIM_FOR_REAL(T)                       \
  template T add(Rounding, T, T);             \
  template T multiply(Rounding, T, T);        \
  template T divide(Rounding, T, T);          \
  template T square_root(Rounding, T);        \
  template T multiply_add(Rounding, T, T, T); \
  template T to_real(Rounding, double);

#define SIM_FOR_INTEGER(T)                 \
  template T to_integer(Rounding, float);  \
  template T to_integer(Rounding, double); \
  template float to_real(Rounding, T);     \
  template double to_real(Rounding, T);

SIM_FOR_REAL(float)
SIM_FOR_REAL(double)
SIM_FOR_INTEGER(char)
SIM_FOR_INTEGER(signed char)
SIM_FOR_INTEGER(unsigned char)
SIM_FOR_INTEGER(short)
SIM_FOR_INTEGER(unsigned short)
SIM_FOR_INTEGER(int)
SIM_FOR_INTEGER(unsigned)
SIM_FOR_INTEGER(long)
SIM_FOR_INTEGER(unsigned long)
SIM_FOR_INTEGER(long long)
SIM_FOR_INTEGER(unsigned long long)

}  // namespace sim
