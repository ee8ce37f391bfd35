// column_sums: a thread walks down each column. At every step its warp reads 32 neighbours.

#include "workbook.cuh"

constexpr int kBlockSize = 128;

__global__ void column_sums_kernel(const float* in, float* sums, int rows, int cols) {
  const int col = blockIdx.x * blockDim.x + threadIdx.x;
  if (col >= cols) return;
  float sum = 0.0f;
  for (int row = 0; row < rows; ++row) sum += in[row * cols + col];
  sums[col] = sum;
}

void solve(const float* in, float* sums, int rows, int cols, cudaStream_t stream) {
  column_sums_kernel<<<cdiv(cols, kBlockSize), kBlockSize, 0, stream>>>(in, sums, rows, cols);
  CHECK_CUDA(cudaGetLastError());
}
