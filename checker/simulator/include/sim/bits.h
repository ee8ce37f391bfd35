// Values of up to eight bytes travel to and from the engine as their bits.
#pragma once

#include <sim/qualifiers.h>

#include <cstdint>
#include <type_traits>

namespace sim {

template <typename T>
using BitsOf = std::conditional_t<
    sizeof(T) == 8, std::uint64_t,
    std::conditional_t<sizeof(T) == 4, std::uint32_t,
                       std::conditional_t<sizeof(T) == 2, std::uint16_t, std::uint8_t>>>;

template <typename T>
SIM_INLINE std::uint64_t to_bits(T value) {
  return __builtin_bit_cast(BitsOf<T>, value);
}

template <typename T>
SIM_INLINE T from_bits(std::uint64_t bits) {
  return __builtin_bit_cast(T, static_cast<BitsOf<T>>(bits));
}

}  // namespace sim
