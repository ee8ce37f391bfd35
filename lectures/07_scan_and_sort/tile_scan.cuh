// The scan of one tile by one block, which the two whole-array scans share.
//
// It is scan_by_warps with more work for each thread. A warp takes kRows rows of 32 neighbouring
// elements, so that every load is coalesced and many are in flight, and keeps them in registers.
#pragma once

#include "workbook.cuh"

constexpr int kThreads = 256;
constexpr int kWarps = kThreads / 32;
constexpr int kRows = 32;  // Large tiles are few, and few tiles are quick to join up.
constexpr int kTileSize = kThreads * kRows;

// One thread's share of a scanned tile.
struct ScannedTile {
  int running[kRows];  // Running totals, counted from the start of the tile.
  int total;           // Of the whole tile: the same in every thread.
};

// Where in the array this thread's element of a row is.
__device__ inline int element_of(int tile, int row) {
  const int lane = threadIdx.x % 32;
  const int warp = threadIdx.x / 32;
  return tile * kTileSize + (warp * kRows + row) * 32 + lane;
}

__device__ inline int scan_warp(int value) {
  const int lane = threadIdx.x % 32;
  for (int reach = 1; reach < 32; reach *= 2) {
    const int from_left = __shfl_up_sync(0xffffffff, value, reach);
    if (lane >= reach) value += from_left;
  }
  return value;
}

// All the threads of a block call this together. Between two calls they need a barrier.
__device__ inline ScannedTile scan_tile(const int* in, int n, int tile) {
  __shared__ int warp_totals[kWarps];
  const int warp = threadIdx.x / 32;

  ScannedTile scanned{};
  for (int row = 0; row < kRows; ++row) {
    const int i = element_of(tile, row);
    if (i < n) scanned.running[row] = in[i];
  }

  int earlier_rows = 0;
#pragma unroll  // Registers have no addresses, so each index into the array must become a constant.
  for (int row = 0; row < kRows; ++row) {
    scanned.running[row] = earlier_rows + scan_warp(scanned.running[row]);
    earlier_rows = __shfl_sync(0xffffffff, scanned.running[row], 31);
  }
  if (threadIdx.x % 32 == 0) warp_totals[warp] = earlier_rows;
  __syncthreads();

  int earlier_warps = 0;
  for (int other = 0; other < kWarps; ++other) {
    if (other == warp) earlier_warps = scanned.total;
    scanned.total += warp_totals[other];
  }
  for (int& value : scanned.running) value += earlier_warps;
  return scanned;
}

// Writes the tile out. `before` is the sum of everything in the tiles before it.
__device__ inline void store_tile(const ScannedTile& scanned, int before, int* out, int n,
                                  int tile) {
  for (int row = 0; row < kRows; ++row) {
    const int i = element_of(tile, row);
    if (i < n) out[i] = before + scanned.running[row];
  }
}
