// The sum over all the threads that share a row: a group of row_groups.cuh or, from sm_90 on, the
// gridDim.y blocks of a cluster.
#pragma once

#include "row_groups.cuh"
#if __CUDA_ARCH__ >= 900
#include "ptx/cluster_exchange.cuh"
#endif

// Lives in shared memory. Every thread calls open(), of() and close(), in that order.
template <bool kClustered>
struct RowSum {
  __device__ void open() {}
  __device__ float of(float value) { return group_sum(value); }
  __device__ void close() {}
};

#if __CUDA_ARCH__ >= 900
// For a cluster of up to 32 warps, so that each lane of a warp gets the sum of one.
template <>
struct RowSum<true> : ClusterExchange<kWarpSize> {
  __device__ float of(float value) {
    float2 theirs;
    gather_each_warp({warp_sum(value), 0}, {0, 0}, gridDim.y, &theirs);
    leave();
    return warp_sum(theirs.x);
  }
};
#endif
