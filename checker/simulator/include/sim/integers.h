// Integer intrinsics, with min and max.
#pragma once

#include <sim/qualifiers.h>
#include <vector_types.h>

// Masks take the place of a condition, which some compilers would turn into a branch.
#define SIM_MIN_MAX(T, A, B)                                               \
  SIM_INLINE T min(A a, B b) { return b ^ ((a ^ b) & -(T)((T)a < (T)b)); } \
  SIM_INLINE T max(A a, B b) { return a ^ ((a ^ b) & -(T)((T)a < (T)b)); }

#define SIM_INTEGER_MIN_MAX(Signed, Unsigned) \
  SIM_MIN_MAX(Signed, Signed, Signed)         \
  SIM_MIN_MAX(Unsigned, Unsigned, Unsigned)   \
  SIM_MIN_MAX(Unsigned, Signed, Unsigned)     \
  SIM_MIN_MAX(Unsigned, Unsigned, Signed)

#define SIM_REAL_MIN_MAX(T, f, A, B)                             \
  SIM_INLINE T min(A a, B b) { return __builtin_fmin##f(a, b); } \
  SIM_INLINE T max(A a, B b) { return __builtin_fmax##f(a, b); }

// clang-format off
SIM_INTEGER_MIN_MAX(int, unsigned)
SIM_INTEGER_MIN_MAX(long, unsigned long)
SIM_INTEGER_MIN_MAX(long long, unsigned long long)
SIM_REAL_MIN_MAX(float, f, float, float)
SIM_REAL_MIN_MAX(double, , double, double)
SIM_REAL_MIN_MAX(double, , float, double)
SIM_REAL_MIN_MAX(double, , double, float)
// clang-format on

#undef SIM_MIN_MAX
#undef SIM_INTEGER_MIN_MAX
#undef SIM_REAL_MIN_MAX

SIM_INLINE unsigned umin(unsigned a, unsigned b) { return min(a, b); }
SIM_INLINE unsigned umax(unsigned a, unsigned b) { return max(a, b); }
SIM_INLINE long long llmin(long long a, long long b) { return min(a, b); }
SIM_INLINE long long llmax(long long a, long long b) { return max(a, b); }
SIM_INLINE unsigned long long ullmin(unsigned long long a, unsigned long long b) {
  return min(a, b);
}
SIM_INLINE unsigned long long ullmax(unsigned long long a, unsigned long long b) {
  return max(a, b);
}

// Bits

int __popc(unsigned x);
int __popcll(unsigned long long x);
int __clz(int x);
int __clzll(long long x);
int __ffs(int x);
int __ffsll(long long x);
unsigned __fns(unsigned mask, unsigned base, int offset);
unsigned __brev(unsigned x);
unsigned long long __brevll(unsigned long long x);
unsigned __byte_perm(unsigned x, unsigned y, unsigned selectors);
unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift);
unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned shift);
unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift);
unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned shift);

SIM_INLINE unsigned short __nv_bswap16(unsigned short x) { return __builtin_bswap16(x); }
SIM_INLINE unsigned __nv_bswap32(unsigned x) { return __builtin_bswap32(x); }
SIM_INLINE unsigned long long __nv_bswap64(unsigned long long x) { return __builtin_bswap64(x); }

// Arithmetic

int __mul24(int a, int b);
unsigned __umul24(unsigned a, unsigned b);
int __mulhi(int a, int b);
unsigned __umulhi(unsigned a, unsigned b);
long long __mul64hi(long long a, long long b);
unsigned long long __umul64hi(unsigned long long a, unsigned long long b);
int __hadd(int a, int b);
int __rhadd(int a, int b);
unsigned __uhadd(unsigned a, unsigned b);
unsigned __urhadd(unsigned a, unsigned b);
unsigned __sad(int a, int b, unsigned sum);
unsigned __usad(unsigned a, unsigned b, unsigned sum);

// Dot products of packed bytes and shorts

int __dp4a(int a, int b, int sum);
unsigned __dp4a(unsigned a, unsigned b, unsigned sum);
int __dp2a_lo(int a, int b, int sum);
unsigned __dp2a_lo(unsigned a, unsigned b, unsigned sum);
int __dp2a_hi(int a, int b, int sum);
unsigned __dp2a_hi(unsigned a, unsigned b, unsigned sum);

#define SIM_DOT_OF_VECTORS(name, T, A, B) \
  SIM_INLINE T name(A a, B b, T sum) { return name(sim::bit_cast<T>(a), sim::bit_cast<T>(b), sum); }

// clang-format off
SIM_DOT_OF_VECTORS(__dp4a, int, char4, char4)
SIM_DOT_OF_VECTORS(__dp4a, unsigned, uchar4, uchar4)
SIM_DOT_OF_VECTORS(__dp2a_lo, int, short2, char4)
SIM_DOT_OF_VECTORS(__dp2a_lo, unsigned, ushort2, uchar4)
SIM_DOT_OF_VECTORS(__dp2a_hi, int, short2, char4)
SIM_DOT_OF_VECTORS(__dp2a_hi, unsigned, ushort2, uchar4)
// clang-format on
#undef SIM_DOT_OF_VECTORS
