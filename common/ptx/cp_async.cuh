// cp.async (sm_80): a thread starts a copy from global to shared memory and carries on. The bytes
// pass through no register. The program `async_copy` of lecture 10 shows the idea.
#pragma once

#include <cuda_runtime.h>

#include "shared_address.cuh"

// Starts a copy of kBytes (4, 8 or 16) between addresses that are aligned to that size. Unless
// `inside`, it reads nothing and writes zeros: that is how a tile hangs over a matrix's edge.
template <int kBytes>
__device__ inline void cp_async(void* to_shared, const void* from_global, bool inside = true) {
  static_assert(kBytes == 4 || kBytes == 8 || kBytes == 16, "cp.async copies 4, 8 or 16 bytes");
  const int bytes_read = inside ? kBytes : 0;
  if constexpr (kBytes == 16) {  // .cg goes around the L1 cache, and only this size has it.
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;"
                 :
                 : "r"(shared_address(to_shared)), "l"(from_global), "r"(bytes_read)
                 : "memory");
  } else {
    asm volatile("cp.async.ca.shared.global [%0], [%1], %2, %3;"
                 :
                 : "r"(shared_address(to_shared)), "l"(from_global), "n"(kBytes), "r"(bytes_read)
                 : "memory");
  }
}

// The same for 4 bytes whose neighbours will be wanted too. L2 then fetches their whole line.
__device__ inline void cp_async_with_line(void* to_shared, const void* from_global, bool inside) {
  asm volatile("cp.async.ca.shared.global.L2::128B [%0], [%1], 4, %2;"
               :
               : "r"(shared_address(to_shared)), "l"(from_global), "r"(inside ? 4 : 0)
               : "memory");
}

// The same for 16 bytes that nobody will want again. As with __ldcs, L2 drops them first.
__device__ inline void cp_async_streaming(void* to_shared, const void* from_global, bool inside) {
  uint64_t policy;
  asm("createpolicy.fractional.L2::evict_first.b64 %0, 1.0;" : "=l"(policy));
  asm volatile("cp.async.cg.shared.global.L2::cache_hint [%0], [%1], 16, %2, %3;"
               :
               : "r"(shared_address(to_shared)), "l"(from_global), "r"(inside ? 16 : 0), "l"(policy)
               : "memory");
}

// Closes a group: all the copies that this thread has started since it last closed one. An empty
// group counts as a group.
__device__ inline void cp_async_commit() { asm volatile("cp.async.commit_group;" ::: "memory"); }

// Waits until all of this thread's groups have landed, except the newest kPending. To read what
// other threads copied, follow it with __syncthreads().
template <int kPending>
__device__ inline void cp_async_wait() {
  asm volatile("cp.async.wait_group %0;" ::"n"(kPending) : "memory");
}
