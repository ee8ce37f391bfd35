// whole_warps: each thread takes an even pixel and the odd one beside it.

#include "workbook.cuh"

__global__ void apply_curves(const float* in, float* out, int width, int height) {
  const int x = 2 * (blockIdx.x * blockDim.x + threadIdx.x);
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;

  const int pixel = y * width + x;
  out[pixel] = logf(in[pixel]);
  if (x + 1 < width) out[pixel + 1] = expf(in[pixel + 1]);
}

void solve(const float* in, float* out, int width, int height) {
  const dim3 block(16, 16);
  const dim3 grid(cdiv(width, 2 * block.x), cdiv(height, block.y));
  apply_curves<<<grid, block>>>(in, out, width, height);
  CHECK_CUDA(cudaGetLastError());
}
