// fixed_grid: a grid-stride loop, which counts its own steps.

#include "workbook.cuh"

__global__ void double_all(float* data, int n, int* taken) {
  const int thread = blockIdx.x * blockDim.x + threadIdx.x;
  const int stride = gridDim.x * blockDim.x;
  int count = 0;
  for (int i = thread; i < n; i += stride) {
    data[i] *= 2;
    ++count;
  }
  taken[thread] = count;
}

void solve(float* data, int n, int* taken, int blocks, int block_size) {
  double_all<<<blocks, block_size>>>(data, n, taken);
  CHECK_CUDA(cudaGetLastError());
}
