// spmv_csr: a thread walks along each row.

#include "workbook.cuh"

constexpr int kThreads = 256;

__global__ void spmv_kernel(const int* row_starts, const int* columns, const float* values,
                            const float* x, float* y, int rows) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) return;

  const int end = row_starts[row + 1];
  float sum = 0;
  for (int k = row_starts[row]; k < end; ++k) sum += values[k] * x[columns[k]];
  y[row] = sum;
}

void solve(const int* row_starts, const int* columns, const float* values, const float* x, float* y,
           int rows) {
  const int blocks = cdiv(rows, kThreads);
  spmv_kernel<<<blocks, kThreads>>>(row_starts, columns, values, x, y, rows);
  CHECK_CUDA(cudaGetLastError());
}
