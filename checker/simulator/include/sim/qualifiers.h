// CUDA's qualifiers, and those of the stand-in functions.
#pragma once

// g++ reports no access for a struct that is passed to a call or returned from one, unless the call
// is inlined.
#ifdef __clang__
#define __device__
#else
#define __device__ __attribute__((always_inline))
#endif

// A kernel is known by its address, so the optimiser must neither inline nor clone it. And a
// pointer that is restricted may still be shared with other threads, which write during a barrier.
#ifndef SIM_FAST
#define __global__
#else
#ifdef __clang__
#define __global__ __attribute__((__noinline__))
#else
#define __global__ __attribute__((__noipa__))
#endif
#define __restrict__
#define __restrict
#endif

#define __host__
#define __forceinline__ inline
#define __inline_hint__
#define __grid_constant__
#define __launch_bounds__(...)
#define __maxnreg__(...)
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)

// The rewriter removes these from the declarations that it can read, so any that are left come from
// a macro. The toolchain recognises the "unsupported: " in an error.
#define __shared__ _Pragma("GCC error \"unsupported: __shared__ in this kind of macro\"")
#define __constant__ _Pragma("GCC error \"unsupported: __constant__ in this kind of declaration\"")
#define __managed__ _Pragma("GCC error \"unsupported: __managed__ in this kind of declaration\"")
#define __cluster_dims__(...) _Pragma("GCC error \"unsupported: thread block clusters\"")

// A stand-in function becomes part of its caller, and is observed as the caller is. So it must not
// branch, or it would count as divergence: whatever branches belongs in ../../intrinsics.
#define SIM_INLINE inline __attribute__((always_inline))

// For the simulator's own bookkeeping, whose accesses are none of the program's.
#if defined(__clang__)
#define SIM_UNOBSERVED __attribute__((no_sanitize("thread", "coverage")))
#elif __GNUC__ >= 12
#define SIM_UNOBSERVED __attribute__((no_sanitize("thread"), no_sanitize_coverage))
#else
#define SIM_UNOBSERVED __attribute__((no_sanitize("thread")))
#endif

#define SIM_DEVICE_CODE_BEGINS \
  _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic error \"-Wvla\"")
#define SIM_DEVICE_CODE_ENDS _Pragma("GCC diagnostic pop")

#define SIM_TEXT(...) #__VA_ARGS__

namespace sim {

// An error only where code is generated, so PTX in a function that nothing uses does no harm.
__attribute__((error("unsupported: inline PTX"))) void inline_ptx();
#define SIM_INLINE_PTX(...) ::sim::inline_ptx()

template <typename To, typename From>
SIM_INLINE To bit_cast(From from) {
  return __builtin_bit_cast(To, from);
}

}  // namespace sim
