#include <sim/integers.h>

#include <algorithm>
#include <bit>
#include <cstdint>

namespace {

std::uint64_t joined(unsigned low, unsigned high) { return std::uint64_t{high} << 32 | low; }

// One of the values of type T that are packed in a word, counting from its low end.
template <typename T>
unsigned element(unsigned word, int index) {
  return static_cast<T>(word >> (8 * sizeof(T) * index));
}

template <typename A, typename B>
unsigned dot(unsigned a, unsigned b, unsigned sum) {
  for (int i = 0; i < int{4 / sizeof(A)}; ++i) sum += element<A>(a, i) * element<B>(b, i);
  return sum;
}

}  // namespace

int __popc(unsigned x) { return std::popcount(x); }
int __popcll(unsigned long long x) { return std::popcount(x); }
int __clz(int x) { return std::countl_zero(static_cast<unsigned>(x)); }
int __clzll(long long x) { return std::countl_zero(static_cast<unsigned long long>(x)); }
int __ffs(int x) { return __builtin_ffs(x); }
int __ffsll(long long x) { return __builtin_ffsll(x); }

// The position of the offset-th set bit from `base` on, looking downwards for a negative offset.
unsigned __fns(unsigned mask, unsigned base, int offset) {
  constexpr unsigned kNotFound = 0xffffffff;
  if (offset == 0) return base < 32 && (mask >> base & 1) != 0 ? base : kNotFound;
  const int step = offset > 0 ? 1 : -1;
  for (unsigned bit = base; bit < 32; bit += step) {
    if ((mask >> bit & 1) != 0) offset -= step;
    if (offset == 0) return bit;
  }
  return kNotFound;
}

unsigned __brev(unsigned x) { return __brevll(x) >> 32; }

unsigned long long __brevll(unsigned long long x) {
  unsigned long long reversed = 0;
  for (int bit = 0; bit < 64; ++bit) reversed = reversed << 1 | (x >> bit & 1);
  return reversed;
}

unsigned __byte_perm(unsigned x, unsigned y, unsigned selectors) {
  unsigned result = 0;
  for (int byte = 0; byte < 4; ++byte) {
    const unsigned source = selectors >> (4 * byte) & 7;
    result |= (joined(x, y) >> (8 * source) & 0xff) << (8 * byte);
  }
  return result;
}

unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
  return __funnelshift_lc(low, high, shift % 32);
}
unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned shift) {
  return joined(low, high) << std::min(shift, 32U) >> 32;
}
unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
  return __funnelshift_rc(low, high, shift % 32);
}
unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned shift) {
  return joined(low, high) >> std::min(shift, 32U);
}

int __mul24(int a, int b) { return static_cast<int>(std::int64_t{a << 8 >> 8} * (b << 8 >> 8)); }
unsigned __umul24(unsigned a, unsigned b) { return (a & 0xffffff) * (b & 0xffffff); }
int __mulhi(int a, int b) { return static_cast<int>(std::int64_t{a} * b >> 32); }
unsigned __umulhi(unsigned a, unsigned b) { return std::uint64_t{a} * b >> 32; }
long long __mul64hi(long long a, long long b) {
  return static_cast<long long>(__int128_t{a} * b >> 64);
}
unsigned long long __umul64hi(unsigned long long a, unsigned long long b) {
  return __uint128_t{a} * b >> 64;
}

int __hadd(int a, int b) { return static_cast<int>((std::int64_t{a} + b) >> 1); }
int __rhadd(int a, int b) { return static_cast<int>((std::int64_t{a} + b + 1) >> 1); }
unsigned __uhadd(unsigned a, unsigned b) { return (std::uint64_t{a} + b) >> 1; }
unsigned __urhadd(unsigned a, unsigned b) { return (std::uint64_t{a} + b + 1) >> 1; }
unsigned __sad(int a, int b, unsigned sum) { return sum + std::max(a, b) - std::min(a, b); }
unsigned __usad(unsigned a, unsigned b, unsigned sum) {
  return sum + std::max(a, b) - std::min(a, b);
}

int __dp4a(int a, int b, int sum) { return dot<std::int8_t, std::int8_t>(a, b, sum); }
unsigned __dp4a(unsigned a, unsigned b, unsigned sum) {
  return dot<std::uint8_t, std::uint8_t>(a, b, sum);
}
int __dp2a_lo(int a, int b, int sum) { return dot<std::int16_t, std::int8_t>(a, b, sum); }
unsigned __dp2a_lo(unsigned a, unsigned b, unsigned sum) {
  return dot<std::uint16_t, std::uint8_t>(a, b, sum);
}
int __dp2a_hi(int a, int b, int sum) { return __dp2a_lo(a, b >> 16, sum); }
unsigned __dp2a_hi(unsigned a, unsigned b, unsigned sum) { return __dp2a_lo(a, b >> 16, sum); }
