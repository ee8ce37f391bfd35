// A product with any element-wise epilogue, for a program that runs on older cards too but should
// use wgmma where there is one. Read it after gemm_hopper, whose plumbing it shares.
#pragma once

#include "matmul_choice.cuh"

// Only device code that is compiled for sm_90a has this macro.
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
constexpr bool kHasWgmma = true;
#else
constexpr bool kHasWgmma = false;
#endif

static __global__ void __launch_bounds__(kHasWgmma ? kWarpgroupSize : 1) wgmma_probe() {}

// Whether the code that this card runs was compiled for sm_90a. The runtime does not tell that from
// sm_90, but it does tell a kernel's launch bounds.
static bool has_wgmma() {
  if (device_architecture() != 90) return false;
  cudaFuncAttributes attributes;
  CHECK_CUDA(cudaFuncGetAttributes(&attributes, wgmma_probe));
  return attributes.maxThreadsPerBlock == kWarpgroupSize;
}

template <typename T, typename Epilogue>
__device__ void consume_and_finish(typename T::Shared& shared, const TensorMaps& maps,
                                   Schedule schedule, Corner block, Product product,
                                   Epilogue epilogue) {
  const int first_row = warpgroup_index() * kConsumerRows;
  float sums[T::kCols / 2];
  unsigned iteration = 0;
  for (int tile = blockIdx.z; tile < schedule.tiles(); tile += gridDim.z) {
    if (tile != blockIdx.z) block = schedule.corner<T>(tile);
    for (int step = 0; step < schedule.steps; ++step, ++iteration) {
      const auto& stage = shared.ring[iteration % T::kStages];
      mbarrier_wait(&shared.full[iteration % T::kStages], iteration / T::kStages);
      wgmma_fence();
#pragma unroll
      for (int depth = 0; depth < T::kStepDepth; depth += 16) {
        wgmma(sums, stage.a_at(first_row, depth), stage.b_at(0, depth), step > 0 || depth > 0);
      }
      wgmma_commit();
      wgmma_wait<1>();
      if (step > 0) release(&shared.empty[(iteration - 1) % T::kStages]);
    }
    wgmma_wait<0>(sums);
    release(&shared.empty[(iteration - 1) % T::kStages]);
    if (gridDim.y > 1) return add_and_store<T>(product, block, sums, shared, epilogue);

    Rounded<T::kCols> results;
#pragma unroll
    for (int i = 0; i < T::kCols / 4; ++i) {
      // What lies beyond the edge is never stored, so any column will do for it.
      const int col = min(block.col + i / 2 * 8 + int(threadIdx.x % 4) * 2, product.n - 2);
      results.pairs[i / 4][i % 4] =
          pack_bf16(epilogue(sums[2 * i], col), epilogue(sums[2 * i + 1], col + 1));
    }
    store_boxes(&maps.c, block, shared.buffers, results);
  }
  tma_store_wait<0>();
}

template <typename T, typename Epilogue>
__global__ void __launch_bounds__(T::kThreads, 1)
    fused_product_kernel(const __grid_constant__ TensorMaps maps, Schedule schedule,
                         Product product, Epilogue epilogue) {
  if constexpr (kHasWgmma) {
    extern __shared__ StoreBuffers fused_memory[];  // Only the alignment of this type matters.
    auto& shared = *reinterpret_cast<typename T::Shared*>(fused_memory);
    const Corner first = start_block<T>(shared, maps, schedule);

    const int warp = warp_index();
    if (warp / 4 == T::kConsumers) {
      if constexpr (T::kConsumers == 2) shrink_registers<40>();
      if (warp % 4 == 0 && is_elected()) produce<T>(shared, maps, schedule, first);
    } else {
      if constexpr (T::kConsumers == 2) grow_registers<232>();
      consume_and_finish<T>(shared, maps, schedule, first, product, epilogue);
    }
  }
}

template <int kRows, int kCols, typename Epilogue>
auto fused_tile() {
  return choice_of<Tiling<kRows, kCols>>(fused_product_kernel<Tiling<kRows, kCols>, Epilogue>);
}

// c[row][col] = epilogue((a transpose(b))[row][col], col). Call it only if has_wgmma().
template <typename Epilogue>
void launch_fused(const Product& product, Epilogue epilogue, cudaStream_t stream) {
  launch_fastest({fused_tile<128, 256, Epilogue>(), fused_tile<128, 192, Epilogue>(),
                  fused_tile<128, 160, Epilogue>(), fused_tile<128, 128, Epilogue>(),
                  fused_tile<128, 64, Epilogue>(), fused_tile<64, 192, Epilogue>(),
                  fused_tile<64, 128, Epilogue>(), fused_tile<64, 96, Epilogue>(),
                  fused_tile<64, 64, Epilogue>()},
                 stream, product, epilogue);
}
