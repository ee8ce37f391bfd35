// fix_swapped_xy: x goes with width, and y with height, everywhere.

#include "workbook.cuh"

__global__ void fade_kernel(const float* in, float* out, int width, int height) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;

  const int pixel = y * width + x;
  out[pixel] = in[pixel] * (x + 1) / width;
}

void solve(const float* in, float* out, int width, int height) {
  const dim3 block(16, 16);
  const dim3 grid(cdiv(width, block.x), cdiv(height, block.y));
  fade_kernel<<<grid, block>>>(in, out, width, height);
  CHECK_CUDA(cudaGetLastError());
}
