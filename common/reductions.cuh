// The reductions of lecture 6, for the kernels of later lectures. Every thread of the warp or the
// block must make the call, and every one of them gets the result.
#pragma once

#include <cuda_runtime.h>

#include <cmath>

constexpr int kWarpSize = 32;
constexpr unsigned kAllLanes = 0xffffffff;

__device__ inline float warp_sum(float value) {
  for (int distance = kWarpSize / 2; distance > 0; distance /= 2) {
    value += __shfl_xor_sync(kAllLanes, value, distance);
  }
  return value;
}

__device__ inline float warp_max(float value) {
  for (int distance = kWarpSize / 2; distance > 0; distance /= 2) {
    value = fmaxf(value, __shfl_xor_sync(kAllLanes, value, distance));
  }
  return value;
}

// Takes one value from each warp of a one-dimensional block of whole warps. In every warp, lane w
// gets the value of warp w, and the lanes left over get `otherwise`.
template <typename T>
__device__ inline T gather_from_warps(T value, T otherwise) {
  __shared__ T of_warp[kWarpSize];
  const unsigned lane = threadIdx.x % kWarpSize;
  if (lane == 0) of_warp[threadIdx.x / kWarpSize] = value;
  __syncthreads();
  if (lane < blockDim.x / kWarpSize) otherwise = of_warp[lane];
  __syncthreads();  // Or the next call could write over what a slow warp has yet to read.
  return otherwise;
}

__device__ inline float block_sum(float value) {
  return warp_sum(gather_from_warps(warp_sum(value), 0.0f));
}

__device__ inline float block_max(float value) {
  return warp_max(gather_from_warps(warp_max(value), -INFINITY));
}
