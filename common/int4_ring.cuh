// How gemm_int4's operands get to shared memory (sm_80). int4_tiles.cuh describes the block.
//
// A warp that starts copies stalls whenever the memory is busy, and here it always is. So each team
// has a producer warp that does nothing else, and mbarriers pass the stages to and fro, as in
// gemm_producer.
#pragma once

#include "bf16.cuh"
#include "ptx/cp_async.cuh"
#include "ptx/mbarrier.cuh"
#include "ptx/prefetch.cuh"
#include "ptx/tma.cuh"
#include "ptx/warpgroup.cuh"
#include "reductions.cuh"

constexpr int kStages = 3;  // With more, the first one arrives later, and nothing is gained.

constexpr int kGroupSize = 128;                              // Weights that share a scale.
constexpr int kWeightPacks = kGroupSize / 2 / sizeof(Pack);  // For a group of one row.
constexpr int kInputPacks = kGroupSize / kPackSize;          // For a group of one token.

struct Int4Product {
  const bf16* a;            // [m][k]
  const uint32_t* weights;  // [k / 128][n][16]
  const bf16* scales;       // [k / 128][n]
  bf16* c;                  // [m][n]
  int m, n, k;
  unsigned stage_packs = 0;  // The size of a stage, which launch_in_teams fills in.
};

// Where a pack of inputs is kept. With this swizzle, the four quarters of two neighbouring tokens
// have the same word in different banks.
__device__ inline unsigned input_place(unsigned token, unsigned quarter, unsigned word) {
  return token * kInputPacks + quarter * 4 + (word ^ ((token * 4 + quarter) / 2 % 4));
}

// A warp's part of one group of k. A quarter of a group is 32 values of k, and rows count from the
// warp's first.
struct Stage {
  const Pack* all_inputs;
  const Pack* all_weights;
  const bf16* all_scales;

  // Four words of eight weights each.
  __device__ uint4 weights(int row, int quarter) const {
    return all_weights[row * kWeightPacks + quarter];
  }

  // The eight inputs that go with one of those words. Tokens past the end are zeros.
  __device__ Pack inputs(int token, int quarter, int word) const {
    return all_inputs[input_place(token % 8, quarter, word) + token / 8 * 8 * kInputPacks];
  }

  __device__ float scale(int row) const { return __bfloat162float(all_scales[row]); }
};

// Step s uses stage s % kStages of a ring, and phase s / kStages of its two barriers.
struct alignas(128) RingBarriers {
  Mbarrier full[kStages];
  Mbarrier empty[kStages];
};

// For each team in turn, its barriers and its stages. After those come the teams' sums.
extern __shared__ __align__(128) Pack int4_memory[];

__host__ __device__ inline unsigned ring_packs(unsigned stage_packs) {
  return unsigned{sizeof(RingBarriers) / sizeof(Pack)} + kStages * stage_packs;
}

// The last block moves back, so that it has as many rows as the others if the weights do.
__device__ inline unsigned first_row_of_block(int rows, int n) {
  return max(min(int(blockIdx.x) * rows, n - rows), 0);
}

// A team's ring. T is a WarpTile. All threads of the block construct their rings together.
template <typename T>
class Ring {
 public:
  __device__ explicit Ring(const Int4Product& product) : product_(product) {
    prefetch_first_weights();
    if (is_producer() && threadIdx.x == 0) {
#pragma unroll
      for (int stage = 0; stage < kStages; ++stage) {
        mbarrier_init(&barriers_->full[stage], kWarpSize);
        mbarrier_init(&barriers_->empty[stage], (blockDim.y - 1) * kWarpSize);
      }
#if __CUDA_ARCH__ >= 900
      mbarrier_publish_to_cluster();
#endif
    }
    __syncthreads();
  }

  __device__ bool is_producer() const { return warp_ < 0; }

  // Whether a group is left for this team.
  __device__ bool has_more() const { return group_ * kGroupSize < product_.k; }

  __device__ Stage wait_for_next() const {
    mbarrier_wait(&barriers_->full[slot_], phase_);
    return {stage_, weights() + warp_ * T::kRows * kWeightPacks,
            reinterpret_cast<const bf16*>(scales()) + warp_ * T::kRows};
  }

  // Each lane calls this once it has read that stage.
  __device__ void release() {
    mbarrier_arrive(&barriers_->empty[slot_]);
    advance();
  }

  // All the work of the producer.
  __device__ void keep_full() {
    const unsigned token = threadIdx.x / kInputPacks, pack = threadIdx.x % kInputPacks;
    const bf16* inputs = product_.a + (token * product_.k + group_ * kGroupSize + pack * kPackSize);
#pragma unroll 1
    for (; has_more(); advance(), inputs += blockDim.z * kGroupSize) {
      if (phase_ > 0) wait_until_empty();
      copy_weights_and_scales();
#pragma unroll
      for (int first = 0; first < T::kTokens; first += 2) {
        cp_async<16>(stage_ + input_place(token, pack / 4, pack % 4) + first * kInputPacks,
                     inputs + int64_t{first} * product_.k, int(token) < product_.m - first);
      }
      mbarrier_arrive_after_copies(&barriers_->full[slot_]);
    }
  }

 private:
  __device__ void wait_until_empty() const {
    mbarrier_wait(&barriers_->empty[slot_], phase_ - 1);
#if __CUDA_ARCH__ >= 900
    // A lane's last loads can still be queued when it arrives, and the TMA does not use that queue.
    fence_async_proxy();
#endif
  }

  // The first copy cannot start until the barriers are ready, but its weights can be on their way.
  __device__ void prefetch_first_weights() const {
    constexpr int kRowsOfLine = kL2LineBytes / (kWeightPacks * sizeof(Pack));
    const unsigned row = first_row_ + (threadIdx.y * kWarpSize + threadIdx.x) * kRowsOfLine;
    if (row >= min(first_row_ + rows_, product_.n)) return;
    const size_t at = (size_t(threadIdx.z) * product_.n + row) * kWeightPacks;
    prefetch_line(reinterpret_cast<const Pack*>(product_.weights) + at);
  }

  // The TMA brings the rows if the card has one. cp.async does the rest, with zeros past the end.
  __device__ void copy_weights_and_scales() const {
    const unsigned rows = min(rows_, product_.n);
    const size_t first = group_ * product_.n + first_row_;
    const Pack* from_weights =
        reinterpret_cast<const Pack*>(product_.weights) + first * kWeightPacks;
    const Pack* from_scales = reinterpret_cast<const Pack*>(product_.scales + first);
#if __CUDA_ARCH__ >= 900
    if (is_elected()) {
      Mbarrier* full = &barriers_->full[slot_];
      mbarrier_expect(full, rows * (kWeightPacks * sizeof(Pack) + sizeof(bf16)));
      tma_load_bytes(weights(), from_weights, rows * kWeightPacks * sizeof(Pack), full);
      tma_load_bytes(scales(), from_scales, rows * sizeof(bf16), full);
    }
    if (rows == rows_) return;
    const unsigned done = rows;
#else
    const unsigned done = 0;
#endif
    for (unsigned i = done * kWeightPacks + threadIdx.x; i < rows_ * kWeightPacks; i += kWarpSize) {
      cp_async<16>(weights() + i, from_weights + i, i < rows * kWeightPacks);
    }
    const unsigned i = done / kPackSize + threadIdx.x;
    if (i < rows_ / kPackSize) cp_async<16>(scales() + i, from_scales + i, i < rows / kPackSize);
  }

  __device__ void advance() {
    group_ += blockDim.z;
    stage_ += product_.stage_packs;
    if (++slot_ < kStages) return;
    slot_ = 0;
    stage_ = first_stage();
    ++phase_;
  }

  __device__ Pack* first_stage() const { return reinterpret_cast<Pack*>(barriers_ + 1); }
  __device__ Pack* weights() const { return stage_ + T::kTokens * kInputPacks; }
  __device__ Pack* scales() const { return weights() + rows_ * kWeightPacks; }

  const Int4Product& product_;
  const unsigned rows_ = (blockDim.y - 1) * T::kRows;
  const unsigned first_row_ = first_row_of_block(rows_, product_.n);
  // After a shuffle the compiler knows that the lanes agree, and uses the registers they share.
  const int warp_ = __shfl_sync(kAllLanes, int(threadIdx.y) - 1, 0);
  unsigned group_ = __shfl_sync(kAllLanes, threadIdx.z, 0);
  RingBarriers* const barriers_ =
      reinterpret_cast<RingBarriers*>(int4_memory + group_ * ring_packs(product_.stage_packs));
  Pack* stage_ = first_stage();
  int slot_ = 0;
  int phase_ = 0;
};
