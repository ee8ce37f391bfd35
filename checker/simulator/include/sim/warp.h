// What the lanes of a warp do together: shuffles, votes, matches and reductions.
#pragma once

#include <sim/abi.h>
#include <sim/bits.h>

inline constexpr int warpSize = 32;

namespace sim {

// What each lane of a warp offered.
struct Offers {
  std::uint64_t values[warpSize];
  unsigned lanes;  // Those that took part.
};

unsigned lanes_offering(const Offers& offers, std::uint64_t value);

enum class Reduction { kAdd, kMin, kMax, kAnd, kOr, kXor };
std::int64_t reduce(const Offers& offers, Reduction reduction);

SIM_INLINE void gather(const char* operation, unsigned mask, std::uint64_t mine, Offers& offers) {
  offers.lanes = warp_gather(operation, mask, &mine, sizeof mine, offers.values);
}

SIM_INLINE std::int64_t gather_and_reduce(const char* operation, Reduction reduction, unsigned mask,
                                          std::int64_t mine) {
  Offers offers;
  gather(operation, mask, mine, offers);
  return reduce(offers, reduction);
}

}  // namespace sim

SIM_INLINE void __syncwarp(unsigned mask = 0xffffffff) { sim::sync_warp(mask); }
SIM_INLINE unsigned __activemask() { return sim::active_mask(); }

SIM_INLINE unsigned __ballot_sync(unsigned mask, int predicate) {
  return sim::ballot(mask, predicate != 0);
}
SIM_INLINE int __any_sync(unsigned mask, int predicate) {
  return sim::ballot(mask, predicate != 0) != 0;
}
SIM_INLINE int __all_sync(unsigned mask, int predicate) {
  return sim::ballot(mask, predicate == 0) == 0;
}
SIM_INLINE int __uni_sync(unsigned mask, int predicate) {
  return __all_sync(mask, predicate) | (__any_sync(mask, predicate) ^ 1);
}

#define SIM_SHUFFLE(name, kind, T, Operand)                                           \
  SIM_INLINE T name(unsigned mask, T value, Operand operand, int width = warpSize) {  \
    return sim::from_bits<T>(                                                         \
        sim::shuffle(sim::Shuffle::kind, mask, sim::to_bits(value), operand, width)); \
  }

#define SIM_SHUFFLES(T)                             \
  SIM_SHUFFLE(__shfl_sync, kIndex, T, int)          \
  SIM_SHUFFLE(__shfl_up_sync, kUp, T, unsigned)     \
  SIM_SHUFFLE(__shfl_down_sync, kDown, T, unsigned) \
  SIM_SHUFFLE(__shfl_xor_sync, kXor, T, int)

#define SIM_SHUFFLES_AND_MATCHES(T)                                                    \
  SIM_SHUFFLES(T)                                                                      \
  SIM_INLINE unsigned __match_any_sync(unsigned mask, T value) {                       \
    sim::Offers offers;                                                                \
    sim::gather("__match_any_sync", mask, sim::to_bits(value), offers);                \
    return sim::lanes_offering(offers, sim::to_bits(value));                           \
  }                                                                                    \
  SIM_INLINE unsigned __match_all_sync(unsigned mask, T value, int* all_same) {        \
    sim::Offers offers;                                                                \
    sim::gather("__match_all_sync", mask, sim::to_bits(value), offers);                \
    const int same = sim::lanes_offering(offers, sim::to_bits(value)) == offers.lanes; \
    *all_same = same;                                                                  \
    return mask * same;                                                                \
  }

#define SIM_REDUCE(name, reduction, T)                                                            \
  SIM_INLINE T name(unsigned mask, T value) {                                                     \
    return static_cast<T>(sim::gather_and_reduce(#name, sim::Reduction::reduction, mask, value)); \
  }

// clang-format off
SIM_SHUFFLES_AND_MATCHES(int)
SIM_SHUFFLES_AND_MATCHES(unsigned)
SIM_SHUFFLES_AND_MATCHES(long)
SIM_SHUFFLES_AND_MATCHES(unsigned long)
SIM_SHUFFLES_AND_MATCHES(long long)
SIM_SHUFFLES_AND_MATCHES(unsigned long long)
SIM_SHUFFLES_AND_MATCHES(float)
SIM_SHUFFLES_AND_MATCHES(double)

SIM_REDUCE(__reduce_add_sync, kAdd, int)
SIM_REDUCE(__reduce_min_sync, kMin, int)
SIM_REDUCE(__reduce_max_sync, kMax, int)
SIM_REDUCE(__reduce_add_sync, kAdd, unsigned)
SIM_REDUCE(__reduce_min_sync, kMin, unsigned)
SIM_REDUCE(__reduce_max_sync, kMax, unsigned)
SIM_REDUCE(__reduce_and_sync, kAnd, unsigned)
SIM_REDUCE(__reduce_or_sync, kOr, unsigned)
SIM_REDUCE(__reduce_xor_sync, kXor, unsigned)
// clang-format on

#undef SIM_SHUFFLES_AND_MATCHES
#undef SIM_REDUCE
