#include <sim/float16_pair.h>

#include <algorithm>
#include <bit>
#include <cmath>

namespace sim {
namespace {

constexpr unsigned kSignBit = 0x8000;
constexpr unsigned kNanBits = 0x7fff;

struct Layout {
  explicit Layout(Format format) : fraction_bits(static_cast<int>(format)) {}

  int fraction_bits;
  int lowest_exponent = 2 - (1 << (14 - fraction_bits));
  unsigned infinity = kNanBits >> fraction_bits << fraction_bits;
};

double power_of_two(int exponent) {
  return std::bit_cast<double>(static_cast<std::uint64_t>(exponent + 1023) << 52);
}

}  // namespace

unsigned short encode(Format format, double x, Rounding rounding) {
  if (std::isnan(x)) return kNanBits;
  const Layout layout(format);
  const unsigned sign = std::signbit(x) ? kSignBit : 0;
  if (std::isinf(x)) return sign | layout.infinity;

  // Count units of the last place. The leading 1, and any carry, spill into the exponent's field,
  // which is just where they belong.
  const int exponent = std::max(std::ilogb(x), layout.lowest_exponent);
  const double units = round_to_whole(rounding, x * power_of_two(layout.fraction_bits - exponent));
  const unsigned magnitude = ((exponent - layout.lowest_exponent) << layout.fraction_bits) +
                             static_cast<unsigned>(std::abs(units));
  const bool may_overflow =
      rounding == Rounding::kNearest || rounding == (x < 0 ? Rounding::kDown : Rounding::kUp);
  return sign | std::min(magnitude, may_overflow ? layout.infinity : layout.infinity - 1);
}

float decode(Format format, unsigned short bits) {
  if (format == Format::kBfloat16) return std::bit_cast<float>(unsigned{bits} << 16);
  const Layout layout(format);
  const unsigned magnitude = bits & ~kSignBit;
  if (magnitude > layout.infinity) return NAN;

  const int binades = std::max(static_cast<int>(magnitude >> layout.fraction_bits) - 1, 0);
  const unsigned units = magnitude - (binades << layout.fraction_bits);
  const double unit = power_of_two(layout.lowest_exponent + binades - layout.fraction_bits);
  const float value = magnitude == layout.infinity ? INFINITY : static_cast<float>(units * unit);
  return (bits & kSignBit) != 0 ? -value : value;
}

// An inexact sum is given an odd last bit, so that it can never pass for a tie.
double fused_for_16_bits(double a, double b, double c) {
  const double product = a * b;
  const double sum = product + c;
  const double lost = std::abs(product) > std::abs(c) ? (product - sum) + c : (c - sum) + product;
  if (!std::isfinite(sum) || lost == 0 || std::bit_cast<std::uint64_t>(sum) % 2 == 1) return sum;
  return std::nextafter(sum, lost * INFINITY);
}

float lesser(float a, float b, bool keep_nan) {
  if (std::isunordered(a, b)) return keep_nan ? NAN : std::fmin(a, b);
  return a < b || (a == b && std::signbit(a)) ? a : b;
}

void add_16_bits(Format format, void* values, const void* operands, int count) {
  auto* sums = static_cast<unsigned short*>(values);
  const auto* addends = static_cast<const unsigned short*>(operands);
  for (int i = 0; i < count; ++i) {
    sums[i] = encode(format, double{decode(format, sums[i])} + decode(format, addends[i]));
  }
}

}  // namespace sim
