// The normaliser of online softmax (lecture 11), merged over a warp, a block or a cluster.
#pragma once

#include <cfloat>

#include "bf16.cuh"
#include "ptx/exp2.cuh"
#include "reductions.cuh"
#if __CUDA_ARCH__ >= 900
#include "ptx/cluster_exchange.cuh"
#endif

constexpr int kMaxClusterSize = 16;
constexpr int kMostSendingWarps = 128;  // In a cluster that uses Exchange::kByWarps.

// Stands for a sum of exponentials, which is sum * exp(maximum).
struct Normaliser {
  float maximum;
  float sum;
};

__device__ inline Normaliser nothing() { return {-FLT_MAX, 0}; }

__device__ inline Normaliser merge(Normaliser a, Normaliser b) {
  const float maximum = fmaxf(a.maximum, b.maximum);
  return {maximum, a.sum * fast_exp(a.maximum - maximum) + b.sum * fast_exp(b.maximum - maximum)};
}

// The largest value of some packs. They are compared as they are, two values in one instruction.
template <int kPacks>
__device__ float largest_of(const Pack (&packs)[kPacks]) {
  const auto pair = [](unsigned bits) { return reinterpret_cast<const __nv_bfloat162&>(bits); };
  __nv_bfloat162 largest = pair(packs[0].x);
#pragma unroll
  for (const Pack& pack : packs) {
    largest = __hmax2(
        largest, __hmax2(__hmax2(pair(pack.x), pair(pack.y)), __hmax2(pair(pack.z), pair(pack.w))));
  }
  return fmaxf(__low2float(largest), __high2float(largest));
}

// From sm_80 on, one instruction finds the largest of a warp's integers, in place of five shuffles.
// Floats sort as their bits do, once the negative ones are put in reverse order.
__device__ inline float quick_warp_max(float value) {
#if __CUDA_ARCH__ >= 800
  const auto reverse_negatives = [](int bits) { return bits < 0 ? bits ^ 0x7fffffff : bits; };
  const int key = reverse_negatives(__float_as_int(value));
  return __int_as_float(reverse_negatives(__reduce_max_sync(kAllLanes, key)));
#else
  return warp_max(value);
#endif
}

__device__ inline Normaliser warp_merge(Normaliser mine) {
  const float maximum = quick_warp_max(mine.maximum);
  return {maximum, warp_sum(mine.sum * fast_exp(mine.maximum - maximum))};
}

// How the gridDim.y blocks that share a row tell each other their normalisers.
enum class Exchange {
  kNone,      // A block has the row to itself.
  kByBlocks,  // Each block merges its warps' first, and sends one.
  kByWarps,   // Each warp sends its own. That is more work, but it is over sooner.
};

// Lives in shared memory. Every thread calls open(), merge() and close(), in that order.
template <Exchange kExchange>
struct RowMerger {
  __device__ void open() {}
  __device__ Normaliser merge(Normaliser mine) {
    return warp_merge(gather_from_warps(warp_merge(mine), nothing()));
  }
  __device__ void close() {}
};

#if __CUDA_ARCH__ >= 900
template <>
struct RowMerger<Exchange::kByBlocks> : ClusterExchange<kMaxClusterSize> {
  __device__ Normaliser merge(Normaliser mine) {
    Normaliser ours = gather_from_warps(warp_merge(mine), nothing());
    if (threadIdx.x < kWarpSize) ours = warp_merge(ours);  // Only the first warp sends it.
    const float2 theirs = gather({ours.maximum, ours.sum}, {-FLT_MAX, 0}, gridDim.y);
    leave();
    return warp_merge({theirs.x, theirs.y});
  }
};

template <>
struct RowMerger<Exchange::kByWarps> : ClusterExchange<kMostSendingWarps> {
  __device__ Normaliser merge(Normaliser mine) {
    const Normaliser ours = warp_merge(mine);
    float2 theirs[kMostSendingWarps / kWarpSize];
    gather_each_warp({ours.maximum, ours.sum}, {-FLT_MAX, 0}, gridDim.y, theirs);
    leave();
    float maximum = -FLT_MAX, sum = 0;
    for (const float2 each : theirs) maximum = fmaxf(maximum, each.x);
    maximum = quick_warp_max(maximum);
    for (const float2 each : theirs) sum += each.y * fast_exp(each.x - maximum);
    return {maximum, warp_sum(sum)};
  }
};
#endif
