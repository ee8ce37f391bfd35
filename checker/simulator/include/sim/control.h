// Stopping, sleeping and telling the time in a kernel. printf and assert keep their usual headers.
#pragma once

#include <sim/abi.h>
#include <sim/qualifiers.h>

[[noreturn]] SIM_INLINE void __trap() { sim::trap(); }
[[noreturn]] SIM_INLINE void __brkpt() { sim::trap(); }
SIM_INLINE void __nanosleep(unsigned /*nanoseconds*/) {}

// It rises with every call, so that a wait ends, but it measures nothing.
long long clock64();

#ifndef __clang__
#define __builtin_assume(condition) ((void)0)
#endif
