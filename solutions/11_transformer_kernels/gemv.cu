// gemv: y = matrix · x, with a whole block on each row.
//
// Each weight is used once, so the only task is to keep memory busy. At 4,096 columns a thread asks
// for both of its packs at once, and the block is gone soon after they come.

#include "bf16.cuh"
#include "reductions.cuh"
#include "shape_rules.cuh"

template <int kWarps>
__global__ void __launch_bounds__(kWarps* kWarpSize)
    gemv_kernel(const bf16* __restrict__ matrix, const bf16* __restrict__ x, bf16* y, int cols) {
  const Pack* row = reinterpret_cast<const Pack*>(matrix + size_t(blockIdx.x) * cols);
  float sum = 0;
#pragma unroll 2
  for (int at = threadIdx.x; at < cols / kPackSize; at += kWarps * kWarpSize) {
    // __ldcs tells the caches that nobody will want these bytes again. Every block wants x.
    const Float8 weights = unpack(__ldcs(row + at));
    const Float8 inputs = load8(x + at * kPackSize);
    for (int i = 0; i < kPackSize; ++i) sum += weights[i] * inputs[i];
  }

  // A block that is adding up loads nothing, so this is kept shorter than block_sum, which takes
  // a second barrier and five more shuffles to tell every thread the result.
  __shared__ float warp_sums[kWarps];
  sum = warp_sum(sum);
  if (threadIdx.x % kWarpSize == 0) warp_sums[threadIdx.x / kWarpSize] = sum;
  __syncthreads();
  if (threadIdx.x != 0) return;
  for (int warp = 1; warp < kWarps; ++warp) sum += warp_sums[warp];
  y[blockIdx.x] = __float2bfloat16(sum);
}

void solve(const bf16* matrix, const bf16* x, bf16* y, int rows, int cols, cudaStream_t stream) {
  require_multiple("cols", cols, kPackSize);
  if (cols < 2048) {  // A row so short would leave many of 256 threads with nothing to load.
    gemv_kernel<1><<<rows, kWarpSize, 0, stream>>>(matrix, x, y, cols);
  } else {
    gemv_kernel<8><<<rows, 8 * kWarpSize, 0, stream>>>(matrix, x, y, cols);
  }
  CHECK_CUDA(cudaGetLastError());
}
