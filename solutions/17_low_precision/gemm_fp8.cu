// gemm_fp8: c = (a transpose(b)) in 8-bit floats, times a scale for each row and each column.
//
// It is gemm_hopper with values of half the size, which the tensor cores multiply twice as fast.
// But they add such products with only about 14 bits. So they sum no more than 128 at a time, and
// ordinary additions carry the totals on in float32. DeepSeek-V3's report calls this promotion.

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
  wgmma_fence();
#pragma unroll
  for (int depth = first_depth; depth < first_depth + kBoxCols; depth += 16) {
    wgmma_fp8(to, stage.a_at(consumer * kConsumerRows, depth), stage.b_at(col, depth),
              depth > first_depth);
  }
  wgmma_commit();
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
      float partial[kPartCols / 2];
      start_box(partial, stage, consumer, col, box * kBoxCols);
      wgmma_wait<0>(partial);  // While this warpgroup adds, the other has the tensor cores.
#pragma unroll
      for (int i = 0; i < kPartCols / 2; ++i) sums[col / 2 + i] += partial[i];
    }
  }
}

// What one thread fetches of a tile's scales: those of its two rows, and two of the columns' ones.
struct FetchedScales {
  float upper;
  float lower;
  float2 pair;
};

// `block` is where the tile starts in c, which is m x n. What lies beyond an edge is never stored,
// so any scale will do for it.
__device__ inline FetchedScales fetch(Scales scales, Corner block, int m, int n) {
  const int row = block.row + threadIdx.x / 32 * 16 + threadIdx.x % 32 / 4;
  const int col = block.col + threadIdx.x % kWarpgroupSize * 2;
  return {scales.rows[min(row, m - 1)], scales.rows[min(row + 8, m - 1)],
          *reinterpret_cast<const float2*>(scales.cols + min(col, n - 2))};
}

// A warpgroup's threads pool their columns' scales. ptx/wgmma.cuh gives the layout of the sums.
template <int kCount>
__device__ void apply_scales(float (&sums)[kCount], FetchedScales mine, int consumer) {
  __shared__ float2 pairs[2][kWarpgroupSize];
  sync_one_warpgroup(consumer);  // All have read those of the tile before.
  pairs[consumer][threadIdx.x % kWarpgroupSize] = mine.pair;
  sync_one_warpgroup(consumer);
#pragma unroll
  for (int i = 0; i < kCount; i += 4) {
    const float2 pair = pairs[consumer][i + threadIdx.x % 4];
    sums[i] *= mine.upper * pair.x;
    sums[i + 1] *= mine.upper * pair.y;
    sums[i + 2] *= mine.lower * pair.x;
    sums[i + 3] *= mine.lower * pair.y;
  }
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
    // The scales are fetched now, so that the tensor cores need not wait for them at the end.
    const FetchedScales fetched = fetch(scales, block, product.m, product.n);
    wgmma_wait<0>(sums);
    add_boxes<T, 1>(sums, first_stage, consumer);
    release(&shared.empty[iteration++ % T::kStages]);

    for (int step = 1; step < schedule.steps; ++step) {
      add_boxes<T, 0>(sums, next_stage(), consumer);
      release(&shared.empty[iteration++ % T::kStages]);
    }
    apply_scales(sums, fetched, consumer);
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
  require_multiple("n", n, 8);
  require_multiple("k", k, 16);
  // The TMA only moves bytes. If a pair of values passes for one bf16, gemm_hopper's plumbing fits.
  const Product pairs = {
      reinterpret_cast<const bf16*>(a), reinterpret_cast<const bf16*>(b), c, m, n, k / 2};
  launch_fastest({tile<128, 256>(), tile<128, 192>(), tile<128, 160>(), tile<128, 128>(),
                  tile<128, 64>(), tile<64, 128>(), tile<64, 96>(), tile<64, 64>()},
                 stream, pairs, Scales{a_scales, b_scales});
}
