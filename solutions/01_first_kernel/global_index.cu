// global_index: each thread writes its place in the whole grid.

#include "workbook.cuh"

__global__ void write_index(int* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = i;
}

void solve(int* out, int blocks, int block_size) {
  write_index<<<blocks, block_size>>>(out);
  CHECK_CUDA(cudaGetLastError());
}
