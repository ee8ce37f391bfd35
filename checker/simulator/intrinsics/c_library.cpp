// Functions of the C library that must behave otherwise here. The linker finds these first.

#include <sim/abi.h>
#include <sim/math.h>
#include <sim/rounding.h>

#include <climits>

namespace {

// The library's own would write through the pointer unobserved.
template <typename T>
void answer_through(T* pointer, T value) {
  sim::store(pointer, &value, sizeof value);
}

}  // namespace

// The functions for long double give the same answers, since all of these are exact. A result too
// large for an integer saturates, and the exponent of 0 or NaN is INT_MIN, as on a GPU.
#define SIM_DEFINE(T, f)                                                                 \
  SIM_C_FUNCTION(T frexp##f(T x, int* exponent)) {                                       \
    int found = 0;                                                                       \
    const long double fraction = frexpl(x, &found);                                      \
    answer_through(exponent, found);                                                     \
    return T(fraction);                                                                  \
  }                                                                                      \
  SIM_C_FUNCTION(T modf##f(T x, T* whole)) {                                             \
    long double found = 0;                                                               \
    const long double fraction = modfl(x, &found);                                       \
    answer_through(whole, T(found));                                                     \
    return T(fraction);                                                                  \
  }                                                                                      \
  SIM_C_FUNCTION(T remquo##f(T x, T y, int* quotient)) {                                 \
    int found = 0;                                                                       \
    const long double rest = remquol(x, y, &found);                                      \
    answer_through(quotient, found % 8);                                                 \
    return T(rest);                                                                      \
  }                                                                                      \
  SIM_C_FUNCTION(long long llrint##f(T x)) {                                             \
    return sim::to_integer<long long>(sim::Rounding::kNearest, x);                       \
  }                                                                                      \
  SIM_C_FUNCTION(long long llround##f(T x)) {                                            \
    return sim::to_integer<long long>(sim::Rounding::kNearest, round(x));                \
  }                                                                                      \
  SIM_C_FUNCTION(int ilogb##f(T x)) { return x == 0 || isnan(x) ? INT_MIN : ilogbl(x); } \
  SIM_C_FUNCTION(long lrint##f(T x)) { return llrint##f(x); }                            \
  SIM_C_FUNCTION(long lround##f(T x)) { return llround##f(x); }

SIM_DEFINE(double, )
SIM_DEFINE(float, f)
