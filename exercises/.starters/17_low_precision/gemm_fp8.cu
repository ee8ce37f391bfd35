// gemm_fp8: gemm_hopper for 8-bit floats. It needs sm_90a.
//
//   c[row][col] = (a transpose(b))[row][col] * a_scales[row] * b_scales[col]
//
// a and b hold e4m3: a sign, 4 bits of exponent and 3 of fraction. The tensor cores multiply those
// twice as fast as bf16, but they add the products with only about 14 bits. Once a sum is 16,384
// times as large as its terms, it stops growing. So let them sum only the 128 values of one box,
// and add that partial sum to the real one with ordinary additions. This is called promotion.
//
// wgmma_fp8, in common/ptx/wgmma.cuh, is called just as wgmma is in gemm_hopper.
//
// Goal: as fast as cuBLASLt at 4096 x 4096 x 4096 and at 8192 x 8192 x 8192.
//
// Check your work with: ./workbook check gemm_fp8

#include <cuda_fp8.h>

#include "matmul_choice.cuh"

using fp8 = __nv_fp8_e4m3;

struct Scales {
  const float* rows;  // One for each row of a, and so of c.
  const float* cols;  // One for each row of b, which is a column of c.
};

// Starts to multiply one box: this warpgroup's 64 rows, by the columns from `col` on, and from
// `first_depth` on. The products replace `to`. Depths count pairs of values (see solve).
template <int kCount, typename Stage>
__device__ void start_box(float (&to)[kCount], const Stage& stage, int consumer, int col,
                          int first_depth) {
  // One group of wgmma_fp8, which is kBoxCols deep in all. Do not wait for it here.
  TODO();
}

// Adds the boxes of one step to `sums`, from box kFirstBox on.
template <typename T, int kFirstBox>
__device__ void add_boxes(float (&sums)[T::kCols / 2], const typename T::Stage& stage,
                          int consumer) {
  // There are not enough registers to hold the widest tile twice, so it is done in halves.
  constexpr int kPartCols = T::kCols > 192 ? T::kCols / 2 : T::kCols;
#pragma unroll
  for (int box = kFirstBox; box < T::kBoxes; ++box) {
#pragma unroll
    for (int col = 0; col < T::kCols; col += kPartCols) {
      // Multiply this box for the kPartCols columns from `col` on. Then promote.
      TODO();
    }
  }
}

// `block` is where the tile starts in c, which is m x n. ptx/wgmma.cuh gives the layout of the
// sums.
template <int kCount>
__device__ void apply_scales(float (&sums)[kCount], Scales scales, Corner block, int m, int n) {
  // A tile can hang over the edges of c, where there are no scales to read.
  TODO();
}

template <typename T>
__device__ void consume(typename T::Shared& shared, const TensorMaps& maps, Schedule schedule,
                        Corner block, Product product, Scales scales) {
  const int consumer = warpgroup_index();
  unsigned iteration = 0;
  const auto next_stage = [&]() -> const auto& {
    mbarrier_wait(&shared.full[iteration % T::kStages], iteration / T::kStages);
    return shared.ring[iteration % T::kStages];
  };
  Rounded<T::kCols> results;

  for (int tile = blockIdx.z; tile < schedule.tiles(); tile += gridDim.z) {
    // A tile's first box needs no partial sums. So their registers can still hold the results of
    // the tile before, which are stored while the tensor cores work.
    float sums[T::kCols / 2];
    const auto& first_stage = next_stage();
    start_box(sums, first_stage, consumer, 0, 0);
    if (tile != blockIdx.z) {
      store_boxes(&maps.c, block, shared.buffers, results);
      block = schedule.corner<T>(tile);
    }
    wgmma_wait<0>(sums);
    add_boxes<T, 1>(sums, first_stage, consumer);
    release(&shared.empty[iteration++ % T::kStages]);

    for (int step = 1; step < schedule.steps; ++step) {
      add_boxes<T, 0>(sums, next_stage(), consumer);
      release(&shared.empty[iteration++ % T::kStages]);
    }
    apply_scales(sums, scales, block, product.m, product.n);
    if (gridDim.y > 1) return add_and_store<T>(product, block, sums, shared);  // Split-K.
    round_sums(results, sums);
  }
  store_boxes(&maps.c, block, shared.buffers, results);
  tma_store_wait<0>();
}

template <typename T>
__global__ void __launch_bounds__(T::kThreads, 1)
    gemm_fp8_kernel(const __grid_constant__ TensorMaps maps, Schedule schedule, Product product,
                    Scales scales) {
  extern __shared__ StoreBuffers memory[];  // Only the alignment of this type matters.
  auto& shared = *reinterpret_cast<typename T::Shared*>(memory);
  const Corner first = start_block<T>(shared, maps, schedule);

  const int warp = warp_index();
  if (warp / 4 == T::kConsumers) {
    if constexpr (T::kConsumers == 2) shrink_registers<40>();
    if (warp % 4 == 0 && is_elected()) produce<T>(shared, maps, schedule, first);
  } else {
    if constexpr (T::kConsumers == 2) grow_registers<232>();
    consume<T>(shared, maps, schedule, first, product, scales);
  }
}

template <int kRows, int kCols>
auto tile() {
  const double handicap = kCols > 192 ? 1.05 : 1;  // A tile that is done in halves reads a twice.
  return choice_of<Tiling<kRows, kCols>>(gemm_fp8_kernel<Tiling<kRows, kCols>>, handicap);
}

void solve(const fp8* a, const fp8* b, const float* a_scales, const float* b_scales, bf16* c, int m,
           int n, int k, cudaStream_t stream) {
  // Remove this one last. If only some warps stopped at a gap, the others would wait for ever.
  TODO();

  require_multiple("n", n, 8);
  require_multiple("k", k, 16);
  // The TMA only moves bytes. If a pair of values passes for one bf16, gemm_hopper's plumbing fits.
  const Product pairs = {
      reinterpret_cast<const bf16*>(a), reinterpret_cast<const bf16*>(b), c, m, n, k / 2};
  launch_fastest({tile<128, 256>(), tile<128, 192>(), tile<128, 160>(), tile<128, 128>(),
                  tile<128, 64>(), tile<64, 128>(), tile<64, 96>(), tile<64, 64>()},
                 stream, pairs, Scales{a_scales, b_scales});
}
