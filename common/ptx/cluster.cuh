// Clusters (sm_90): a few blocks that run at the same time on neighbouring SMs, and can reach each
// other's shared memory. A kernel asks for them with __cluster_dims__(blocks).
#pragma once

#include <cuda_runtime.h>

// This block's number within its cluster.
__device__ inline int cluster_rank() {
  int rank;
  asm("mov.u32 %0, %%cluster_ctarank;" : "=r"(rank));
  return rank;
}

// __syncthreads() for the whole cluster. A block must not exit while another may still reach into
// its shared memory, so most kernels that use clusters also end with this.
__device__ inline void cluster_sync() {
  asm volatile("barrier.cluster.arrive;\nbarrier.cluster.wait;" ::: "memory");
}
