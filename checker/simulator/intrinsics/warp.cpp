#include <sim/warp.h>

#include <algorithm>
#include <bit>

namespace sim {
namespace {

std::int64_t combine(Reduction reduction, std::int64_t a, std::int64_t b) {
  switch (reduction) {
    case Reduction::kAdd:
      return a + b;
    case Reduction::kMin:
      return std::min(a, b);
    case Reduction::kMax:
      return std::max(a, b);
    case Reduction::kAnd:
      return a & b;
    case Reduction::kOr:
      return a | b;
    case Reduction::kXor:
      return a ^ b;
  }
  return a;
}

bool took_part(const Offers& offers, int lane) { return (offers.lanes >> lane & 1) != 0; }

}  // namespace

unsigned lanes_offering(const Offers& offers, std::uint64_t value) {
  unsigned lanes = 0;
  for (int lane = 0; lane < warpSize; ++lane) {
    if (took_part(offers, lane) && offers.values[lane] == value) lanes |= 1U << lane;
  }
  return lanes;
}

std::int64_t reduce(const Offers& offers, Reduction reduction) {
  const int first = std::countr_zero(offers.lanes) % warpSize;
  auto result = static_cast<std::int64_t>(offers.values[first]);
  for (int lane = first + 1; lane < warpSize; ++lane) {
    if (!took_part(offers, lane)) continue;
    result = combine(reduction, result, static_cast<std::int64_t>(offers.values[lane]));
  }
  return result;
}

}  // namespace sim
