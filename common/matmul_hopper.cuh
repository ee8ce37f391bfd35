// The plumbing that lecture 10's products for Hopper share: the sizes of their tiles, and the way
// out for their results.
#pragma once

#include "architecture.cuh"
#include "matmul.cuh"
#include "ptx/stmatrix.cuh"
#include "ptx/tma.cuh"
#include "ptx/warpgroup.cuh"
#include "ptx/wgmma.cuh"

using bf16 = __nv_bfloat16;

// The largest wgmma is 64 x 256, and its sums take 128 registers in each thread. An SM has room for
// two warpgroups of that kind, one above the other.
constexpr int kConsumers = 2;
constexpr int kConsumerRows = 64;
constexpr int kBlockRows = kConsumers * kConsumerRows;
constexpr int kBlockCols = 256;
constexpr int kDepth = kBoxCols;

using Sums = float[kConsumerRows * kBlockCols / kWarpgroupSize];

// Two swizzled boxes, 48 KiB together. Row r of either starts at element r * kDepth.
struct alignas(kBoxAlignment) Tiles {
  bf16 a[kBlockRows * kDepth];
  bf16 b[kBlockCols * kDepth];
};

// Results leave through shared memory, so that the TMA can write them out while the block goes on.
// A warp has two boxes for its 16 rows, and fills one while the other is being emptied.
constexpr int kWarpRows = 16;
struct alignas(kBoxAlignment) Outbox {
  bf16 boxes[kBlockRows / kWarpRows][2][kWarpRows * kBoxCols];
};

struct TensorMaps {
  CUtensorMap a;
  CUtensorMap b;
  CUtensorMap c;
};

// One copy brings a whole tile of a, and b_box_rows rows of a tile of b.
inline TensorMaps make_tensor_maps(const bf16* a, const bf16* b, bf16* c, int m, int n, int k,
                                   int b_box_rows = kBlockCols) {
  require_multiple("n", n, 8);
  require_multiple("k", k, 8);
  return {make_tensor_map(a, m, k, kBlockRows), make_tensor_map(b, n, k, b_box_rows),
          make_tensor_map(c, m, n, kWarpRows)};
}

// Starts to store this warp's rows of the tile at `block`. The block's first 256 threads call it,
// and each calls tma_store_wait<0>() before it exits.
__device__ inline void store_sums(const CUtensorMap* c, Corner block, Outbox& outbox,
                                  const Sums& sums) {
  const int warp = threadIdx.x / 32;
  const int lane = threadIdx.x % 32;
#pragma unroll
  for (int first_col = 0; first_col < kBlockCols; first_col += kBoxCols) {
    bf16* box = outbox.boxes[warp][first_col / kBoxCols % 2];
    if (lane == 0) tma_store_wait<1>();  // The store before last has left this box.
    __syncwarp();
#pragma unroll
    for (int col = 0; col < kBoxCols; col += 16) {
      stmatrix_16x16(&box[swizzled(lane % 16, col + lane / 16 * 8)], &sums[(first_col + col) / 2]);
    }
    fence_async_proxy();
    __syncwarp();
    if (lane == 0) {
      tma_store(c, box, block.row + warp * kWarpRows, block.col + first_col);
      tma_store_commit();
    }
  }
}
