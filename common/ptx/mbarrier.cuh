// mbarrier (sm_90): a barrier in shared memory at which arriving and waiting are separate steps,
// and which can also wait for bytes from the TMA.
//
// It lives through phases 0, 1, 2, ... A phase ends when all its arrivals and all the bytes it was
// told to expect have come. The next begins at once, with the same number of arrivals.
#pragma once

#include "shared_address.cuh"

struct Mbarrier {
  uint64_t state;
};

// One thread calls this. Then it calls mbarrier_publish(), and the block or cluster synchronises.
__device__ inline void mbarrier_init(Mbarrier* barrier, int arrivals) {
  asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;"
               :
               : "r"(shared_address(barrier)), "r"(arrivals)
               : "memory");
}

// Makes new barriers visible to the TMA and to the other blocks of the cluster.
__device__ inline void mbarrier_publish() {
  asm volatile("fence.mbarrier_init.release.cluster;" ::: "memory");
  asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
}

__device__ inline void mbarrier_arrive(Mbarrier* barrier) {
  asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];"
               :
               : "r"(shared_address(barrier))
               : "memory");
}

// Arrives, and holds the phase open until `bytes` more have been delivered by the TMA.
__device__ inline void mbarrier_arrive_expect(Mbarrier* barrier, int bytes) {
  asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;"
               :
               : "r"(shared_address(barrier)), "r"(bytes)
               : "memory");
}

// Arrives at the barrier that has the same address in block `rank` of this cluster.
__device__ inline void mbarrier_arrive_in_block(Mbarrier* barrier, int rank) {
  uint32_t remote;
  asm("mapa.shared::cluster.u32 %0, %1, %2;"
      : "=r"(remote)
      : "r"(shared_address(barrier)), "r"(rank));
  asm volatile("mbarrier.arrive.shared::cluster.b64 _, [%0];" : : "r"(remote) : "memory");
}

// Waits for phase number `phase` to end. The hardware keeps only whether the current phase is odd
// or even, so a waiter must never fall two phases behind. Phase -1 has ended from the start.
__device__ inline void mbarrier_wait(Mbarrier* barrier, int phase) {
  uint32_t ended;
  do {
    asm volatile(
        "{ .reg .pred p;\n"
        "  mbarrier.try_wait.parity.shared::cta.b64 p, [%1], %2;\n"
        "  selp.u32 %0, 1, 0, p; }"
        : "=r"(ended)
        : "r"(shared_address(barrier)), "r"(phase & 1)
        : "memory");
  } while (!ended);
}
