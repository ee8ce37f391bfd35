// spmv_warp: the lanes of a warp take neighbouring entries of one row, and shuffle their sums.

#include "workbook.cuh"

constexpr int kThreads = 256;

__global__ void spmv_kernel(const int* row_starts, const int* columns, const float* values,
                            const float* x, float* y, int rows) {
  const int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
  const int lane = threadIdx.x % 32;
  if (row >= rows) return;  // A warp leaves whole, so the shuffles below have all their lanes.

  const int end = row_starts[row + 1];
  float sum = 0;
  for (int k = row_starts[row] + lane; k < end; k += 32) sum += values[k] * x[columns[k]];

  for (int reach = 16; reach > 0; reach /= 2) sum += __shfl_down_sync(0xffffffff, sum, reach);
  if (lane == 0) y[row] = sum;
}

void solve(const int* row_starts, const int* columns, const float* values, const float* x, float* y,
           int rows) {
  const int blocks = cdiv(rows, kThreads / 32);
  spmv_kernel<<<blocks, kThreads>>>(row_starts, columns, values, x, y, rows);
  CHECK_CUDA(cudaGetLastError());
}
