// Stopping, sleeping and looking around in a kernel. printf, assert and clock keep their usual
// headers.
#pragma once

#include <sim/abi.h>
#include <sim/qualifiers.h>

[[noreturn]] SIM_INLINE void __trap() { sim::trap(); }
[[noreturn]] SIM_INLINE void __brkpt() { sim::trap(); }
SIM_INLINE void __nanosleep(unsigned /*nanoseconds*/) {}

// It rises with every call, so that a wait ends, but it measures nothing.
long long clock64();

// For a profiler, which is not there.
SIM_INLINE void __prof_trigger(int /*counter*/) {}

namespace sim {

enum class AddressSpace { kGlobal, kShared, kConstant, kLocal };
[[gnu::visibility("default")]] AddressSpace address_space_of(const volatile void* pointer);

[[gnu::visibility("default")]] bool launch_is_cooperative();

}  // namespace sim

#define SIM_ADDRESS_SPACE(name)                                          \
  SIM_INLINE unsigned __is##name(const void* pointer) {                  \
    return sim::address_space_of(pointer) == sim::AddressSpace::k##name; \
  }

// clang-format off
SIM_ADDRESS_SPACE(Global) SIM_ADDRESS_SPACE(Shared) SIM_ADDRESS_SPACE(Constant) SIM_ADDRESS_SPACE(Local)
// clang-format on
#undef SIM_ADDRESS_SPACE

#ifndef __clang__
#define __builtin_assume(condition) ((void)0)
#endif
