// gemv: y = matrix · x, with a whole block on each pair of rows.
//
// Each weight is used once, so the only task is to keep memory busy. Blocks that live briefly do
// that best: when the grid runs out, little time passes with only a few of them still loading.

#include "bf16.cuh"
#include "reductions.cuh"
#include "shape_rules.cuh"

constexpr int kBlockSize = 256;
constexpr int kRowsPerBlock = 2;  // They share each load of x.

__global__ void gemv_kernel(const bf16* __restrict__ matrix, const bf16* __restrict__ x, bf16* y,
                            int rows, int cols) {
  const int first_row = blockIdx.x * kRowsPerBlock;
  float sums[kRowsPerBlock] = {};
#pragma unroll 2
  for (int col = threadIdx.x * kPackSize; col < cols; col += kBlockSize * kPackSize) {
    const Float8 inputs = load8(x + col);
    for (int r = 0; r < kRowsPerBlock; ++r) {
      // Past the end, read the last row again. A branch here would keep the loads apart.
      const int row = min(first_row + r, rows - 1);
      const Float8 weights = load8(matrix + size_t(row) * cols + col);
      for (int i = 0; i < kPackSize; ++i) sums[r] += weights[i] * inputs[i];
    }
  }

  for (int r = 0; r < kRowsPerBlock; ++r) {
    const float total = block_sum(sums[r]);
    if (threadIdx.x == 0 && first_row + r < rows) y[first_row + r] = __float2bfloat16(total);
  }
}

void solve(const bf16* matrix, const bf16* x, bf16* y, int rows, int cols, cudaStream_t stream) {
  require_multiple("cols", cols, kPackSize);
  gemv_kernel<<<cdiv(rows, kRowsPerBlock), kBlockSize, 0, stream>>>(matrix, x, y, rows, cols);
  CHECK_CUDA(cudaGetLastError());
}
