// saxpy: y = a * x + y, with one thread for each element.

#include "workbook.cuh"

constexpr int kBlockSize = 256;

__global__ void saxpy_kernel(float a, const float* x, float* y, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = a * x[i] + y[i];
}

void solve(float a, const float* x, float* y, int n) {
  saxpy_kernel<<<cdiv(n, kBlockSize), kBlockSize>>>(a, x, y, n);
  CHECK_CUDA(cudaGetLastError());
}
