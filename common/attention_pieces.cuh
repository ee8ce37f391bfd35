// How attention_paged shares out the pages of its sequences between blocks. There are two ways,
// Splits and Shares, with the same interface. In both, blockIdx.x is a head of the cache.
#pragma once

#include "attention_warp.cuh"
#include "workbook.cuh"

constexpr int kPageTokens = kTileRows;

// One head's result for some of the keys, with weight = exp2((score - maximum) * kScale).
struct alignas(16) Partial {
  float output[kHeadDim];  // Σ weight * value
  float maximum;
  float sum;  // Σ weight
};

struct Batch {
  const bf16* q;
  const bf16* k_pages;
  const bf16* v_pages;
  const int* page_table;
  const int* lengths;
  bf16* out;
  int sequences, heads, kv_heads, table_width;
  Partial* partials;  // [heads][slots]
  int slots = 0;      // The launch fills this in.

  __host__ __device__ int group_size() const { return heads / kv_heads; }
  int64_t most_pages() const { return int64_t{sequences} * kv_heads * table_width; }
};

// A part of one sequence, which one block takes.
struct Piece {
  int sequence;
  int first_entry;  // Of the page table.
  int end;          // The first token that it does not have.
  int slot;         // Where its partial results go, unless it is the whole sequence.
  bool is_whole;
};

// The slots of a sequence's pieces. A whole piece has none.
struct Slots {
  int first;
  int count;
};

// Block (x, y, z) has split z of sequence y. It can look up its pages at once, but the splits past
// the end of a short sequence are empty. Those come last in the grid.
struct Splits {
  int pages;  // In a split.
  int count;

  template <typename Work>
  __device__ void for_each_piece(const Batch& batch, Work work) const {
    const int sequence = blockIdx.y, first_entry = blockIdx.z * pages;
    const int end = min(batch.lengths[sequence], (first_entry + pages) * kPageTokens);
    work(Piece{sequence, first_entry, end, sequence * count + int(blockIdx.z), count == 1});
  }

  __device__ Slots slots_of(const Batch& batch, int sequence) const {
    return {sequence * count, cdiv(batch.lengths[sequence], pages * kPageTokens)};
  }
};

// The sequences are laid end to end, and block (x, y) has share y of that line. All blocks then
// have the same work, whatever the lengths are. For matrix products, this is called stream-K.
struct Shares {
  int count;

  // All lanes of a warp call this together, and slots_of too.
  template <typename Work>
  __device__ void for_each_piece(const Batch& batch, Work work) const {
    const int size = share_size(batch);
    const int from = blockIdx.y * size, to = from + size;
    auto [sequence, start] = sequence_at(batch, from);
    for (; sequence < batch.sequences && start + kGap < to; ++sequence) {
      const int length = batch.lengths[sequence];
      const int first_entry = max(from - start - kGap, 0);
      const int end = min(length, (to - start - kGap) * kPageTokens);
      work(Piece{sequence, first_entry, end, sequence + int(blockIdx.y),
                 first_entry == 0 && end == length});
      start += room_of(batch, sequence);
      __syncthreads();  // The next piece uses the same shared memory.
    }
  }

  __device__ Slots slots_of(const Batch& batch, int sequence) const {
    const int size = share_size(batch), start = start_of(batch, sequence);
    const int first = (start + kGap) / size;
    const int last = (start + room_of(batch, sequence) - 1) / size;
    return {sequence + first, first == last ? 0 : last - first + 1};
  }

 private:
  // A block that starts a new piece loses as much time as this many pages take. So the line has
  // such a gap before each sequence.
  static constexpr int kGap = 8;

  __device__ static int room_of(const Batch& batch, int sequence) {
    return kGap + cdiv(batch.lengths[sequence], kPageTokens);
  }

  __device__ static int start_of(const Batch& batch, int sequence) {
    int sum = 0;
    for (int s = threadIdx.x % kWarpSize; s < sequence; s += kWarpSize) sum += room_of(batch, s);
    return __reduce_add_sync(kAllLanes, sum);
  }

  __device__ int share_size(const Batch& batch) const {
    return cdiv(start_of(batch, batch.sequences), count);
  }

  struct Found {
    int sequence;
    int start;
  };

  // The sequence that has this place of the line. The warp scans 32 sequences at a time.
  __device__ static Found sequence_at(const Batch& batch, int place) {
    const int lane = threadIdx.x % kWarpSize;
    int start = 0;
    for (int first = 0; first < batch.sequences; first += kWarpSize) {
      const int room = first + lane < batch.sequences ? room_of(batch, first + lane) : 0;
      int sum = room;
      for (int distance = 1; distance < kWarpSize; distance *= 2) {
        const int earlier = __shfl_up_sync(kAllLanes, sum, distance);
        if (lane >= distance) sum += earlier;
      }
      const int passed = __popc(__ballot_sync(kAllLanes, start + sum <= place));
      if (passed < kWarpSize) {
        return {first + passed, start + __shfl_sync(kAllLanes, sum - room, passed)};
      }
      start += __shfl_sync(kAllLanes, sum, kWarpSize - 1);
    }
    return {batch.sequences, start};
  }
};
