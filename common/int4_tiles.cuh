// The plumbing of gemm_int4 (sm_80): how the work is shared out, and how the results are stored.
//
// A block takes some rows of the weights, and has a warp for each threadIdx.y and threadIdx.z:
//   z  counts teams, which take the groups of k in turns and add up their sums at the end;
//   y  is 0 for a team's producer (see int4_ring.cuh). Each other warp has one WarpTile.
#pragma once

#include <algorithm>

#include "architecture.cuh"
#include "int4_ring.cuh"
#include "matmul.cuh"
#include "ptx/mma_sync.cuh"

constexpr int kMostTokens = 16;
constexpr int kMostRowsOfSm = 512;  // Over all teams. That keeps 96 KiB of weights on their way.
constexpr int kMostRowTiles = 16;   // Of a block. Its ring then fits the smallest cards.

// What a warp multiplies: kRowTiles x 16 rows of the weights, by kTokenTiles x 8 tokens.
template <int kRowTileCount, int kTokenTileCount>
struct WarpTile {
  static constexpr int kRowTiles = kRowTileCount;
  static constexpr int kTokenTiles = kTokenTileCount;
  static constexpr int kRows = 16 * kRowTiles;
  static constexpr int kTokens = 8 * kTokenTiles;

  // A larger tile needs more registers, so a block can have fewer warps.
  static constexpr int kMostThreads = kRowTiles == 1 ? 1024 : kRowTiles == 2 ? 640 : 512;

  // A lane's share of the results, as mma_16x8x16 leaves them. sums[i][j] is the piece for the
  // warp's rows from 16 i on, and the tokens from 8 j on.
  using Sums = float[kRowTiles][kTokenTiles][4];
};

// The whole block calls this at its end. The first team adds the others' sums to its own.
template <typename T>
__device__ void add_teams_and_store(const Int4Product& product, typename T::Sums& sums) {
  constexpr int kPieces = T::kRowTiles * T::kTokenTiles;
  const unsigned warps = blockDim.y - 1, warp = threadIdx.y - 1;
  const auto piece = [&](int i) { return sums[i / T::kTokenTiles][i % T::kTokenTiles]; };
  const auto place = [&](unsigned team, int i) {
    Pack* first = int4_memory + blockDim.z * ring_packs(product.stage_packs) +
                  ((team - 1) * warps + warp) * kPieces * kWarpSize + threadIdx.x;
    return reinterpret_cast<float*>(first + i * kWarpSize);
  };
  if (threadIdx.y > 0 && threadIdx.z > 0) {
#pragma unroll
    for (int i = 0; i < kPieces; ++i) store4(place(threadIdx.z, i), piece(i));
  }
  __syncthreads();
  if (threadIdx.y == 0 || threadIdx.z > 0) return;

#pragma unroll 1
  for (unsigned team = 1; team < blockDim.z; ++team) {
#pragma unroll
    for (int i = 0; i < kPieces; ++i) {
      float theirs[4];
      load4(theirs, place(team, i));
      for (int e = 0; e < 4; ++e) piece(i)[e] += theirs[e];
    }
  }
  const int rows = warps * T::kRows;
  const int first_row = first_row_of_block(rows, product.n) + warp * T::kRows + threadIdx.x / 4;
  const int repeated = int(blockIdx.x) * rows - first_row;  // The block before stores those.
  const auto out = window(product.c, product.m, product.n, threadIdx.x % 4 * 2, first_row);
#pragma unroll
  for (int j = 0; j < 2 * T::kTokenTiles; ++j) {
    const int token = j / 2 * 8 + j % 2;
    bf16* const of_token = out.at(token, 0);
#pragma unroll
    for (int i = 0; i < 2 * T::kRowTiles; ++i) {
      const bf16 rounded = __float2bfloat16(sums[i / 2][j / 2][i % 2 * 2 + j % 2]);
      if (out.has(token, 8 * i) && 8 * i >= repeated) of_token[8 * i] = rounded;
    }
  }
}

// How many tiles of 16 rows a block takes. Every SM gets as many, in as few blocks as possible,
// because each block has to read all of a. If an SM needs many blocks, small ones end more evenly.
inline int row_tiles_of_block(int n) {
  const int of_sm = cdiv(n, 16 * device_attribute(cudaDevAttrMultiProcessorCount));
  if (of_sm > 2 * kMostRowTiles) return kMostRowTiles / 2;
  return cdiv(of_sm, cdiv(of_sm, kMostRowTiles));
}

// If an SM has room for seven of its eight blocks, the last would run alone, and far too slowly to
// keep the memory busy. This asks for so much shared memory that they run as four and four.
inline int bytes_for_even_waves(void (*kernel)(Int4Product), int blocks_of_sm, int threads,
                                int bytes) {
  int room = 0;
  CHECK_CUDA(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&room, kernel, threads, bytes));
  const int at_once = cdiv(blocks_of_sm, cdiv(blocks_of_sm, room));
  if (at_once == room || at_once == blocks_of_sm) return bytes;
  return std::max(
      bytes, device_attribute(cudaDevAttrMaxSharedMemoryPerMultiprocessor) / (at_once + 1) + 1);
}

// Where an SM has few rows, further teams split k, so that enough weights are on their way.
template <typename T>
void launch_in_teams(void (*kernel)(Int4Product), Int4Product product, cudaStream_t stream) {
  const int warps = cdiv(row_tiles_of_block(product.n), T::kRowTiles);
  const int rows = warps * T::kRows;
  const int blocks = cdiv(product.n, rows);
  const int blocks_of_sm = cdiv(blocks, device_attribute(cudaDevAttrMultiProcessorCount));
  // The inputs, the weights and the scales, in whole lines of 128 bytes.
  product.stage_packs = T::kTokens * kInputPacks + rows * kWeightPacks + cdiv(rows, 64) * 8;

  const auto bytes = [&](int teams) -> int {
    return teams * ring_packs(product.stage_packs) * sizeof(Pack) +
           (teams - 1) * warps * kWarpSize * sizeof(typename T::Sums);
  };
  const int most_warps = T::kTokens > 8 ? 20 : 24;  // With more, their first stages come too late.
  const auto suits = [&](int teams) {
    return teams * rows * blocks_of_sm <= kMostRowsOfSm && teams * kGroupSize <= product.k &&
           teams * warps <= most_warps && teams * (warps + 1) * kWarpSize <= T::kMostThreads &&
           bytes(teams) <= device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin);
  };
  int teams = 8;
  while (teams > 1 && !suits(teams)) teams = std::min(teams - 1, 4);
  allow_shared_bytes(kernel, device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin));
  const int shared_bytes =
      bytes_for_even_waves(kernel, blocks_of_sm, teams * (warps + 1) * kWarpSize, bytes(teams));
  kernel<<<blocks, dim3(kWarpSize, warps + 1, teams), shared_bytes, stream>>>(product);
  CHECK_CUDA(cudaGetLastError());
}
