// average_pool: each thread averages the part of its window that is inside the picture.

#include "workbook.cuh"

__global__ void pool_kernel(const float* in, float* out, int width, int height, int window) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  const int left = x * window;
  const int top = y * window;
  if (left >= width || top >= height) return;

  const int right = min(left + window, width);
  const int bottom = min(top + window, height);
  float sum = 0;
  for (int row = top; row < bottom; ++row) {
    for (int col = left; col < right; ++col) sum += in[row * width + col];
  }
  out[y * cdiv(width, window) + x] = sum / ((right - left) * (bottom - top));
}

void solve(const float* in, float* out, int width, int height, int window) {
  const dim3 block(16, 16);
  const dim3 grid(cdiv(cdiv(width, window), block.x), cdiv(cdiv(height, window), block.y));
  pool_kernel<<<grid, block>>>(in, out, width, height, window);
  CHECK_CUDA(cudaGetLastError());
}
