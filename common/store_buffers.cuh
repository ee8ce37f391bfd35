// The epilogue of a wgmma kernel (sm_90a). Results are stored through buffers in shared memory, so
// that the TMA can write them to global memory while the block goes on.
#pragma once

#include "matmul.cuh"
#include "ptx/stmatrix.cuh"
#include "ptx/tma.cuh"
#include "ptx/warpgroup.cuh"

// Each of 8 warps has two boxes for its 16 rows, and fills one while the other is being emptied.
constexpr int kWarpRows = 16;
struct alignas(kBoxAlignment) StoreBuffers {
  __nv_bfloat16 boxes[8][2][kWarpRows * kBoxCols];
};

// A thread's sums of a tile kCols wide, rounded to bf16: four pairs for every 16 columns.
template <int kCols>
struct Rounded {
  static constexpr int kBoxes = cdiv(kCols, kBoxCols);
  uint32_t pairs[kCols / 16][4];
};

template <int kCols>
__device__ inline void round_sums(Rounded<kCols>& results, const float (&sums)[kCols / 2]) {
#pragma unroll
  for (int i = 0; i < kCols / 4; ++i) {
    results.pairs[i / 4][i % 4] = pack_bf16(sums[2 * i], sums[2 * i + 1]);
  }
}

// Starts to store one box of this warp's rows of the tile at `block`. The block's first warps call
// it, for the boxes in order, and each calls tma_store_wait<0>() before it exits.
template <int kCols>
__device__ inline void store_box(const CUtensorMap* c, Corner block, StoreBuffers& buffers,
                                 const Rounded<kCols>& results, int box, int matrix = 0) {
  const int warp = warp_index();
  const int lane = threadIdx.x % 32;
  // If the tile is not a whole number of boxes, its last box overlaps the one before.
  const int first_col = min(box * kBoxCols, kCols - kBoxCols);
  __nv_bfloat16* staged = buffers.boxes[warp][box % 2];
  if (is_elected()) {  // The store before last used this memory, or else the last one did.
    if (box == 0 && Rounded<kCols>::kBoxes % 2 == 1) tma_store_wait<0>();
    tma_store_wait<1>();
  }
  __syncwarp();
#pragma unroll
  for (int col = 0; col < kBoxCols; col += 16) {
    stmatrix(&staged[swizzled(lane % 16, col + lane / 16 * 8)],
             results.pairs[(first_col + col) / 16]);
  }
  fence_async_proxy();
  __syncwarp();
  if (is_elected()) {
    tma_store(c, staged, block.row + warp * kWarpRows, block.col + first_col, matrix);
    tma_store_commit();
  }
}

// The same for all the boxes, one straight after another.
template <int kCols>
__device__ inline void store_boxes(const CUtensorMap* c, Corner block, StoreBuffers& buffers,
                                   const Rounded<kCols>& results, int matrix = 0) {
#pragma unroll
  for (int box = 0; box < results.kBoxes; ++box) store_box(c, block, buffers, results, box, matrix);
}
