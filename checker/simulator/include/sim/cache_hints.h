// Loads and stores with a hint for the cache. There is no cache here, so each is a plain access.
#pragma once

#include <sim/abi.h>
#include <sim/qualifiers.h>

#include <type_traits>

namespace sim {

template <typename T>
constexpr std::size_t one_access() {
  static_assert(sizeof(T) <= 16 && std::alignment_of_v<T> == sizeof(T),
                "a load or store with a cache hint takes a number, or a vector of 2 or 4");
  return sizeof(T);
}

}  // namespace sim

#define SIM_LOAD(name)                                   \
  template <typename T>                                  \
  SIM_INLINE T name(const T* from) {                     \
    constexpr std::size_t kBytes = sim::one_access<T>(); \
    T value;                                             \
    sim::load(&value, from, kBytes);                     \
    return value;                                        \
  }

#define SIM_STORE(name)                                      \
  template <typename T>                                      \
  SIM_INLINE void name(T* to, std::common_type_t<T> value) { \
    constexpr std::size_t kBytes = sim::one_access<T>();     \
    sim::store(to, &value, kBytes);                          \
  }

// clang-format off
SIM_LOAD(__ldg) SIM_LOAD(__ldca) SIM_LOAD(__ldcg) SIM_LOAD(__ldcs) SIM_LOAD(__ldcv) SIM_LOAD(__ldlu)
SIM_STORE(__stwb) SIM_STORE(__stcg) SIM_STORE(__stcs) SIM_STORE(__stwt)
// clang-format on

#undef SIM_LOAD
#undef SIM_STORE
