// Under --fast, the functions that inner loops call most are inlined.
#pragma once

#include <sim/abi.h>
#include <sim/float16.h>

namespace sim {

// These definitions serve only for inlining. The functions themselves stay those of the libraries.
#define SIM_FOR_INLINING extern inline __attribute__((gnu_inline, always_inline))

// The empty statement keeps a load inside a loop that waits for it to change.
SIM_FOR_INLINING void load(void* to, const void* from, std::size_t bytes) {
  asm volatile("" ::: "memory");
  __builtin_memcpy(to, from, bytes);
}

SIM_FOR_INLINING void store(void* to, const void* from, std::size_t bytes) {
  __builtin_memcpy(to, from, bytes);
}

// A half's bits, moved to their places in a float, are 2^112 times too small.
SIM_FOR_INLINING float decode(Format format, unsigned short bits) {
  if (format == Format::kBfloat16) return bit_cast<float>(unsigned{bits} << 16);
  const unsigned magnitude = bits & 0x7fffU;
  if (magnitude > 0x7c00) return NAN;
  const float value = magnitude == 0x7c00 ? INFINITY : bit_cast<float>(magnitude << 13) * 0x1p112F;
  return bit_cast<float>(bit_cast<unsigned>(value) | (bits & 0x8000U) << 16);
}

// Rounds zero and the normal numbers to the nearest, and leaves all else to the library.
SIM_FOR_INLINING unsigned short encode(Format format, double x, Rounding rounding) {
  const int fraction_bits = static_cast<int>(format);
  const int dropped = 52 - fraction_bits;
  const std::uint64_t bias = (1 << (14 - fraction_bits)) - 1;
  const std::uint64_t bits = bit_cast<std::uint64_t>(x);
  const std::uint64_t sign = bits >> 63 << 15;
  if (x == 0) return static_cast<unsigned short>(sign);

  const std::uint64_t rebased = (bits << 1 >> 1) - ((1023 - bias) << 52);
  if (rounding == Rounding::kNearest && (rebased >> 52) - 1 < 2 * bias) {
    const std::uint64_t half_or_less = (1ULL << (dropped - 1)) - 1 + (rebased >> dropped & 1);
    return static_cast<unsigned short>(sign | (rebased + half_or_less) >> dropped);
  }
  unsigned short (*volatile in_library)(Format, double, Rounding) = encode;
  return in_library(format, x, rounding);
}

#undef SIM_FOR_INLINING

}  // namespace sim
