// residual_rmsnorm_forward: a warp for each row, and two passes over it.

#include "reductions.cuh"
#include "workbook.cuh"

constexpr int kRowsPerBlock = 4;

__global__ void forward_kernel(const float* x, const float* residual, const float* weight,
                               float* sum, float* out, float* scales, int rows, int cols,
                               float epsilon) {
  const int row = blockIdx.x * kRowsPerBlock + threadIdx.y;
  if (row >= rows) return;
  const int start = row * cols;

  float squares = 0;
  for (int col = threadIdx.x; col < cols; col += kWarpSize) {
    const float value = x[start + col] + residual[start + col];
    sum[start + col] = value;
    squares += value * value;
  }
  const float scale = rsqrtf(warp_sum(squares) / cols + epsilon);
  if (threadIdx.x == 0) scales[row] = scale;

  // Each lane reads back only what it wrote itself, so it need wait for nobody.
  for (int col = threadIdx.x; col < cols; col += kWarpSize) {
    out[start + col] = sum[start + col] * scale * weight[col];
  }
}

void solve(const float* x, const float* residual, const float* weight, float* sum, float* out,
           float* scales, int rows, int cols, float epsilon, cudaStream_t stream) {
  const dim3 block(kWarpSize, kRowsPerBlock);
  forward_kernel<<<cdiv(rows, kRowsPerBlock), block, 0, stream>>>(x, residual, weight, sum, out,
                                                                  scales, rows, cols, epsilon);
  CHECK_CUDA(cudaGetLastError());
}
