// residual_rmsnorm: one block for each row, and one thread for each 8 elements of it.
//
// The row stays in the block's registers while the block adds up its squares, so every byte
// crosses the memory bus once.

#include "bf16.cuh"
#include "reductions.cuh"
#include "shape_rules.cuh"

constexpr int kMaxCols = 1024 * kPackSize;

__global__ void residual_rmsnorm_kernel(const bf16* x, const bf16* residual, const bf16* weight,
                                        bf16* sum, bf16* out, int cols, float epsilon) {
  const int col = threadIdx.x * kPackSize;
  const size_t at = size_t(blockIdx.x) * cols + col;

  // A spare thread may not leave: it is needed in block_sum, to which it brings a zero.
  const bool inside = col < cols;
  Float8 values = {};
  float squares = 0;
  if (inside) {
    const Float8 update = load8(x + at);
    values = load8(residual + at);
    for (int i = 0; i < kPackSize; ++i) {
      values[i] += update[i];
      squares += values[i] * values[i];
    }
    store8(sum + at, values);
  }

  const float scale = rsqrtf(block_sum(squares) / cols + epsilon);
  if (!inside) return;

  const Float8 gain = load8(weight + col);  // Every block reads these, so they stay in the caches.
  for (int i = 0; i < kPackSize; ++i) values[i] *= scale * gain[i];
  store8(out + at, values);
}

void solve(const bf16* x, const bf16* residual, const bf16* weight, bf16* sum, bf16* out, int rows,
           int cols, float epsilon, cudaStream_t stream) {
  require_multiple("cols", cols, kPackSize);
  require_at_most("cols", cols, kMaxCols);
  const int threads = cdiv(cols / kPackSize, kWarpSize) * kWarpSize;
  residual_rmsnorm_kernel<<<rows, threads, 0, stream>>>(x, residual, weight, sum, out, cols,
                                                        epsilon);
  CHECK_CUDA(cudaGetLastError());
}
