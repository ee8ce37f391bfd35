// How attention_hopper (sm_90a) shares its work out between blocks that stay, one on each SM.
#pragma once

#include <algorithm>

#include "attention_tiles.cuh"
#include "store_buffers.cuh"

// A job is one tile of queries of one head. They meet tile + 1 tiles of keys, so jobs differ in
// length.
struct Job {
  int sequence;
  int head;
  int tile;
};

// The heads of all sequences are taken in bands, few enough for their keys and values to stay in
// L2. The jobs of the last band go from long to short, so that short ones fill the gaps at the end.
// Those of the band before go from short to long, and so on, which keeps neighbours alike in
// length. They are dealt to the blocks from left to right in one round, and back again in the next.
struct Schedule {
  unsigned heads;      // Of one sequence.
  unsigned all_heads;  // Of all sequences.
  unsigned tiles;      // Of one head.
  unsigned band_heads;
  unsigned bands;  // The last one also takes the heads that are left over.

  __host__ __device__ unsigned jobs() const { return all_heads * tiles; }

  // Whether this block has a job in that round. It always has one in round 0.
  __device__ bool has(unsigned round) const { return number(round) < jobs(); }

  __device__ Job job(unsigned round) const {
    const unsigned band = min(number(round) / (band_heads * tiles), bands - 1);
    const unsigned first_head = band * band_heads;
    const unsigned width = band == bands - 1 ? all_heads - first_head : band_heads;
    const unsigned in_band = number(round) - first_head * tiles;
    const unsigned head = first_head + in_band % width;
    const bool longest_first = (bands - band) % 2 == 1;
    const unsigned tile = longest_first ? tiles - 1 - in_band / width : in_band / width;
    return {int(head / heads), int(head % heads), int(tile)};
  }

  __device__ unsigned number(unsigned round) const {
    return round * gridDim.x + (round % 2 == 0 ? blockIdx.x : gridDim.x - 1 - blockIdx.x);
  }
};

// A band has nearly two jobs for each SM. With only one, the same blocks would get all the long
// jobs.
inline Schedule make_schedule(unsigned batch, unsigned tokens, unsigned heads, unsigned sms) {
  const unsigned tiles = cdiv(tokens, kTileTokens);
  const unsigned band_heads = cdiv(sms * 9 / 5, tiles);
  return {heads, batch * heads, tiles, band_heads, std::max(1u, batch * heads / band_heads)};
}

// Starts to store a job's result. A thread that calls it calls tma_store_wait<0>() before it exits.
__device__ inline void store_result(const CUtensorMap* out, Job job, StoreBuffers& buffers,
                                    const Fragment& result) {
  Rounded<kHeadDim> rounded;
  round_sums(rounded, result);
  store_boxes(out, {job.tile * kTileTokens, job.head * kHeadDim}, buffers, rounded, job.sequence);
}
