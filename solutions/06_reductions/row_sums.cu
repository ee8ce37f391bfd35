// row_sums: a warp for each row. Its lanes stride along the row, then shuffle their sums together.

#include "workbook.cuh"

constexpr int kBlockSize = 128;
constexpr int kRowsPerBlock = kBlockSize / 32;
constexpr unsigned kAllLanes = 0xffffffff;

__global__ void row_sums_kernel(const float* in, float* sums, int rows, int cols) {
  const int lane = threadIdx.x % 32;
  const int row = blockIdx.x * kRowsPerBlock + threadIdx.x / 32;
  if (row >= rows) return;  // Whole warps leave, so no shuffle misses a lane.

  float sum = 0.0f;
  for (int col = lane; col < cols; col += 32) sum += in[row * cols + col];
  for (int half = 16; half > 0; half /= 2) sum += __shfl_down_sync(kAllLanes, sum, half);
  if (lane == 0) sums[row] = sum;
}

void solve(const float* in, float* sums, int rows, int cols, cudaStream_t stream) {
  row_sums_kernel<<<cdiv(rows, kRowsPerBlock), kBlockSize, 0, stream>>>(in, sums, rows, cols);
  CHECK_CUDA(cudaGetLastError());
}
