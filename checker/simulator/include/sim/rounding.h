// Arithmetic and conversions that name their rounding, such as __fadd_rz and __float2int_rn.
#pragma once

#include <sim/qualifiers.h>

#include <cstdint>

namespace sim {

enum class Rounding { kNearest, kTowardZero, kUp, kDown };

// These exist for float and double.
template <typename T>
T add(Rounding rounding, T a, T b);
template <typename T>
T multiply(Rounding rounding, T a, T b);
template <typename T>
T divide(Rounding rounding, T a, T b);
template <typename T>
T square_root(Rounding rounding, T a);
template <typename T>
T multiply_add(Rounding rounding, T a, T b, T c);

// From any integer of 32 or 64 bits or a double, to float or double.
template <typename To, typename From>
To to_real(Rounding rounding, From x);

// To any integer type. A value out of range gives the nearest one in range.
template <typename To>
To to_integer(Rounding rounding, float x);
template <typename To>
To to_integer(Rounding rounding, double x);

double round_to_whole(Rounding rounding, double x);

}  // namespace sim

// Expands DEFINE(suffix, rounding, ...) for each of the four roundings.
#define SIM_IN_EACH_ROUNDING(DEFINE, ...)              \
  DEFINE(_rn, sim::Rounding::kNearest, __VA_ARGS__)    \
  DEFINE(_rz, sim::Rounding::kTowardZero, __VA_ARGS__) \
  DEFINE(_ru, sim::Rounding::kUp, __VA_ARGS__)         \
  DEFINE(_rd, sim::Rounding::kDown, __VA_ARGS__)

#define SIM_ARITHMETIC(suffix, rounding, T, prefix, fused)                             \
  SIM_INLINE T prefix##add##suffix(T a, T b) { return sim::add(rounding, a, b); }      \
  SIM_INLINE T prefix##sub##suffix(T a, T b) { return sim::add(rounding, a, -b); }     \
  SIM_INLINE T prefix##mul##suffix(T a, T b) { return sim::multiply(rounding, a, b); } \
  SIM_INLINE T prefix##div##suffix(T a, T b) { return sim::divide(rounding, a, b); }   \
  SIM_INLINE T prefix##rcp##suffix(T a) { return sim::divide(rounding, T(1), a); }     \
  SIM_INLINE T prefix##sqrt##suffix(T a) { return sim::square_root(rounding, a); }     \
  SIM_INLINE T fused##suffix(T a, T b, T c) { return sim::multiply_add(rounding, a, b, c); }

#define SIM_CONVERSION(suffix, rounding, name, convert, To, From) \
  SIM_INLINE To name##suffix(From x) { return sim::convert<To>(rounding, x); }

#define SIM_CONVERSIONS(name, T)                                               \
  SIM_IN_EACH_ROUNDING(SIM_CONVERSION, __float2##name, to_integer, T, float)   \
  SIM_IN_EACH_ROUNDING(SIM_CONVERSION, __double2##name, to_integer, T, double) \
  SIM_IN_EACH_ROUNDING(SIM_CONVERSION, __##name##2float, to_real, float, T)    \
  SIM_IN_EACH_ROUNDING(SIM_CONVERSION, __##name##2double, to_real, double, T)

// clang-format off
SIM_IN_EACH_ROUNDING(SIM_ARITHMETIC, float, __f, __fmaf)
SIM_IN_EACH_ROUNDING(SIM_ARITHMETIC, double, __d, __fma)
SIM_IN_EACH_ROUNDING(SIM_CONVERSION, __double2float, to_real, float, double)
SIM_CONVERSIONS(int, int)
SIM_CONVERSIONS(uint, unsigned)
SIM_CONVERSIONS(ll, long long)
SIM_CONVERSIONS(ull, unsigned long long)
// clang-format on

#undef SIM_ARITHMETIC
#undef SIM_CONVERSION
#undef SIM_CONVERSIONS

// These differ from the plain ones only under nvcc's -ftz.
#define __fmaf_ieee_rn __fmaf_rn
#define __fmaf_ieee_rz __fmaf_rz
#define __fmaf_ieee_ru __fmaf_ru
#define __fmaf_ieee_rd __fmaf_rd

SIM_INLINE float __frsqrt_rn(float x) { return static_cast<float>(1 / __builtin_sqrt(x)); }

// The same bits as another type.

SIM_INLINE int __float_as_int(float x) { return sim::bit_cast<int>(x); }
SIM_INLINE unsigned __float_as_uint(float x) { return sim::bit_cast<unsigned>(x); }
SIM_INLINE float __int_as_float(int x) { return sim::bit_cast<float>(x); }
SIM_INLINE float __uint_as_float(unsigned x) { return sim::bit_cast<float>(x); }
SIM_INLINE long long __double_as_longlong(double x) { return sim::bit_cast<long long>(x); }
SIM_INLINE double __longlong_as_double(long long x) { return sim::bit_cast<double>(x); }
SIM_INLINE int __double2hiint(double x) { return static_cast<int>(__double_as_longlong(x) >> 32); }
SIM_INLINE int __double2loint(double x) { return static_cast<int>(__double_as_longlong(x)); }
SIM_INLINE double __hiloint2double(int high, int low) {
  return sim::bit_cast<double>(std::uint64_t(high) << 32 | std::uint32_t(low));
}
