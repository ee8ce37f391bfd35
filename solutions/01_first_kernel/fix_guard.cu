// fix_guard: the spare threads of the last block do nothing.

#include "workbook.cuh"

constexpr int kBlockSize = 256;

__global__ void square_kernel(const float* in, float* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = in[i] * in[i];
}

void solve(const float* in, float* out, int n) {
  square_kernel<<<cdiv(n, kBlockSize), kBlockSize>>>(in, out, n);
  CHECK_CUDA(cudaGetLastError());
}
