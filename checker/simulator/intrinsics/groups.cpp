#include <cooperative_groups.h>

#include <bit>

namespace sim {

unsigned compress_bits(unsigned value, unsigned mask) {
  unsigned result = 0;
  for (int rank = 0; mask != 0; mask &= mask - 1, ++rank) {
    result |= (value >> std::countr_zero(mask) & 1) << rank;
  }
  return result;
}

unsigned lanes_of_tile(unsigned mask, unsigned rank, unsigned size) {
  if (!std::has_single_bit(size) || size > warpSize) trap();
  unsigned lanes = 0;
  for (unsigned other = 0; mask != 0; mask &= mask - 1, ++other) {
    if (other / size == rank / size) lanes |= 1U << std::countr_zero(mask);
  }
  return lanes;
}

}  // namespace sim
