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

// A thread's sums, rounded to bf16 and packed in pairs: for each box, its share of four 16 x 16
// tiles.
constexpr int kResultBoxes = kBlockCols / kBoxCols;
using Results = uint32_t[kResultBoxes][kBoxCols / 16][4];

__device__ inline void round_sums(Results& results, const Sums& sums) {
#pragma unroll
  for (int i = 0; i < kResultBoxes * 16; ++i) {
    results[i / 16][i / 4 % 4][i % 4] = pack_bf16(sums[2 * i], sums[2 * i + 1]);
  }
}

// Starts to store one box of this warp's rows of the tile at `block`. The block's first 256 threads
// call it, for the boxes in order, and each calls tma_store_wait<0>() before it exits.
__device__ inline void store_box(const CUtensorMap* c, Corner block, Outbox& outbox,
                                 const Results& results, int box) {
  const int warp = threadIdx.x / 32;
  const int lane = threadIdx.x % 32;
  bf16* staged = outbox.boxes[warp][box % 2];
  if (lane == 0) tma_store_wait<1>();  // The store before last has left this memory.
  __syncwarp();
#pragma unroll
  for (int col = 0; col < kBoxCols; col += 16) {
    stmatrix(&staged[swizzled(lane % 16, col + lane / 16 * 8)], results[box][col / 16]);
  }
  fence_async_proxy();
  __syncwarp();
  if (lane == 0) {
    tma_store(c, staged, block.row + warp * kWarpRows, block.col + box * kBoxCols);
    tma_store_commit();
  }
}

// Both steps, for the whole tile.
__device__ inline void store_sums(const CUtensorMap* c, Corner block, Outbox& outbox,
                                  const Sums& sums) {
  Results results;
  round_sums(results, sums);
#pragma unroll
  for (int box = 0; box < kResultBoxes; ++box) store_box(c, block, outbox, results, box);
}
