// row_sums_backward: each element of a row gets a copy of its sum's gradient.

#include "workbook.cuh"

constexpr int kBlockSize = 256;

__global__ void row_sums_backward_kernel(const float* d_sums, float* d_in, int rows, int cols) {
  const int i = blockIdx.x * kBlockSize + threadIdx.x;
  if (i < rows * cols) d_in[i] = d_sums[i / cols];
}

void solve(const float* d_sums, float* d_in, int rows, int cols, cudaStream_t stream) {
  row_sums_backward_kernel<<<cdiv(rows * cols, kBlockSize), kBlockSize, 0, stream>>>(d_sums, d_in,
                                                                                     rows, cols);
  CHECK_CUDA(cudaGetLastError());
}
