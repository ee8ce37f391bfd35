// What half2 and bfloat162 have in common, and the functions named after each format.
#pragma once

#include <sim/float16.h>
#include <sim/warp.h>
#include <vector_types.h>

namespace sim {

template <Format kFormat>
struct alignas(4) Float16Pair {
  using One = Float16<kFormat>;
  using Pair = Float16Pair;

  struct alignas(4) Raw {
    unsigned short x, y;
  };

  One x, y;

  Float16Pair() = default;
  SIM_INLINE constexpr Float16Pair(One low, One high) : x(low), y(high) {}
  SIM_INLINE Float16Pair(Raw raw) : Float16Pair(bit_cast<Pair>(raw)) {}
  SIM_INLINE operator Raw() const { return {x.bits, y.bits}; }

#define SIM_UNARY(name, pair_name, result) \
  friend SIM_INLINE Pair pair_name(Pair a) { return {name(a.x), name(a.y)}; }
#define SIM_BINARY(name, pair_name, result) \
  friend SIM_INLINE Pair pair_name(Pair a, Pair b) { return {name(a.x, b.x), name(a.y, b.y)}; }
#define SIM_TERNARY(name, pair_name)                         \
  friend SIM_INLINE Pair pair_name(Pair a, Pair b, Pair c) { \
    return {name(a.x, b.x, c.x), name(a.y, b.y, c.y)};       \
  }
#define SIM_COMPARISON(stem, result)                                          \
  friend SIM_INLINE Pair __h##stem##2(Pair a, Pair b) {                       \
    return {__h##stem(a.x, b.x), __h##stem(a.y, b.y)};                        \
  }                                                                           \
  friend SIM_INLINE unsigned __h##stem##2_mask(Pair a, Pair b) {              \
    return 0xffffU * __h##stem(a.x, b.x) + 0xffff0000U * __h##stem(a.y, b.y); \
  }                                                                           \
  friend SIM_INLINE bool __hb##stem##2(Pair a, Pair b) {                      \
    return __h##stem##2_mask(a, b) == 0xffffffff;                             \
  }
  SIM_FOR_EACH_FLOAT16_UNARY(SIM_UNARY)
  SIM_FOR_EACH_FLOAT16_BINARY(SIM_BINARY)
  SIM_FOR_EACH_FLOAT16_COMPARISON(SIM_COMPARISON)
  SIM_TERNARY(__hfma, __hfma2)
  SIM_TERNARY(__hfma_sat, __hfma2_sat)
  SIM_TERNARY(__hfma_relu, __hfma2_relu)
#undef SIM_UNARY
#undef SIM_BINARY
#undef SIM_TERNARY
#undef SIM_COMPARISON

  friend SIM_INLINE Pair __hisnan2(Pair a) { return __hneu2(a, a); }
  friend SIM_INLINE Pair __hcmadd(Pair a, Pair b, Pair c) {
    return {__hfma(-a.y, b.y, __hfma(a.x, b.x, c.x)), __hfma(a.y, b.x, __hfma(a.x, b.y, c.y))};
  }
  friend SIM_INLINE float __low2float(Pair a) { return a.x; }
  friend SIM_INLINE float __high2float(Pair a) { return a.y; }
  friend SIM_INLINE Pair __lowhigh2highlow(Pair a) { return {a.y, a.x}; }

  SIM_FLOAT16_OPERATOR(Pair, +, __hadd2)
  SIM_FLOAT16_OPERATOR(Pair, -, __hsub2)
  SIM_FLOAT16_OPERATOR(Pair, *, __hmul2)
  SIM_FLOAT16_OPERATOR(Pair, /, __h2div)
  SIM_FLOAT16_RELATION(Pair, ==, __hbeq2)
  SIM_FLOAT16_RELATION(Pair, !=, __hbneu2)
  SIM_FLOAT16_RELATION(Pair, <, __hblt2)
  SIM_FLOAT16_RELATION(Pair, <=, __hble2)
  SIM_FLOAT16_RELATION(Pair, >, __hbgt2)
  SIM_FLOAT16_RELATION(Pair, >=, __hbge2)
  friend SIM_INLINE Pair operator+(Pair a) { return a; }
  friend SIM_INLINE Pair operator-(Pair a) { return __hneg2(a); }
  SIM_FLOAT16_STEP(Pair, +, Pair(1, 1))
  SIM_FLOAT16_STEP(Pair, -, Pair(1, 1))
};

// The steps of an atomicAdd, which the engine calls on its own copy of the value.
void add_16_bits(Format format, void* values, const void* operands, int count);

template <typename T, Format kFormat>
SIM_UNOBSERVED void add_to(void* value, const void* operand) {
  add_16_bits(kFormat, value, operand, sizeof(T) / 2);
}

template <template <Format> class T, Format kFormat>
SIM_INLINE T<kFormat> add_atomically(T<kFormat>* address, T<kFormat> value) {
  T<kFormat> old;
  atomic_update(address, sizeof value, add_to<T<kFormat>, kFormat>, &value, &old);
  return old;
}

}  // namespace sim

#define SIM_FLOAT16_FROM_FLOAT(suffix, rounding, name, One) \
  SIM_INLINE One __float2##name##suffix(float x) { return {x, rounding}; }

#define SIM_FLOAT16_INTEGER(suffix, rounding, name, One, integer, T) \
  SIM_INLINE T __##name##2##integer##suffix(One x) {                 \
    return sim::to_integer<T>(rounding, float(x));                   \
  }                                                                  \
  SIM_INLINE One __##integer##2##name##suffix(T x) {                 \
    return {sim::to_real<double>(rounding, x), rounding};            \
  }

// `name` is half or bfloat16.
#define SIM_FLOAT16_FUNCTIONS(name, One, Pair)                                          \
  SIM_INLINE One __float2##name(float x) { return x; }                                  \
  SIM_INLINE One __double2##name(double x) { return x; }                                \
  SIM_INLINE float __##name##2float(One x) { return x; }                                \
  SIM_IN_EACH_ROUNDING(SIM_FLOAT16_FROM_FLOAT, name, One)                               \
  SIM_IN_EACH_ROUNDING(SIM_FLOAT16_INTEGER, name, One, short, short)                    \
  SIM_IN_EACH_ROUNDING(SIM_FLOAT16_INTEGER, name, One, ushort, unsigned short)          \
  SIM_IN_EACH_ROUNDING(SIM_FLOAT16_INTEGER, name, One, int, int)                        \
  SIM_IN_EACH_ROUNDING(SIM_FLOAT16_INTEGER, name, One, uint, unsigned)                  \
  SIM_IN_EACH_ROUNDING(SIM_FLOAT16_INTEGER, name, One, ll, long long)                   \
  SIM_IN_EACH_ROUNDING(SIM_FLOAT16_INTEGER, name, One, ull, unsigned long long)         \
  SIM_FLOAT16_INTEGER(_rz, sim::Rounding::kTowardZero, name, One, char, signed char)    \
  SIM_FLOAT16_INTEGER(_rz, sim::Rounding::kTowardZero, name, One, uchar, unsigned char) \
  SIM_INLINE short __##name##_as_short(One x) { return static_cast<short>(x.bits); }    \
  SIM_INLINE unsigned short __##name##_as_ushort(One x) { return x.bits; }              \
  SIM_INLINE One __short_as_##name(short x) { return sim::bit_cast<One>(x); }           \
  SIM_INLINE One __ushort_as_##name(unsigned short x) { return One::Raw{x}; }           \
                                                                                        \
  SIM_INLINE Pair make_##name##2(One x, One y) { return {x, y}; }                       \
  SIM_INLINE Pair __halves2##name##2(One x, One y) { return {x, y}; }                   \
  SIM_INLINE Pair __##name##2##name##2(One x) { return {x, x}; }                        \
  SIM_INLINE Pair __float2##name##2_rn(float x) { return {x, x}; }                      \
  SIM_INLINE Pair __floats2##name##2_rn(float x, float y) { return {x, y}; }            \
  SIM_INLINE Pair __float22##name##2_rn(float2 a) { return {a.x, a.y}; }                \
  SIM_INLINE float2 __##name##22float2(Pair a) { return {a.x, a.y}; }                   \
  SIM_INLINE One __low2##name(Pair a) { return a.x; }                                   \
  SIM_INLINE One __high2##name(Pair a) { return a.y; }                                  \
  SIM_INLINE Pair __low2##name##2(Pair a) { return {a.x, a.x}; }                        \
  SIM_INLINE Pair __high2##name##2(Pair a) { return {a.y, a.y}; }                       \
  SIM_INLINE Pair __lows2##name##2(Pair a, Pair b) { return {a.x, b.x}; }               \
  SIM_INLINE Pair __highs2##name##2(Pair a, Pair b) { return {a.y, b.y}; }              \
                                                                                        \
  SIM_INLINE One atomicAdd(One* address, One value) {                                   \
    return sim::add_atomically(address, value);                                         \
  }                                                                                     \
  SIM_INLINE Pair atomicAdd(Pair* address, Pair value) {                                \
    return sim::add_atomically(address, value);                                         \
  }                                                                                     \
  SIM_SHUFFLES(One)                                                                     \
  SIM_SHUFFLES(Pair)
