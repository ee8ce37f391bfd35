// sobel: a 3 x 3 stencil, with coordinates clamped at the edges.

#include <cstdint>

#include "workbook.cuh"

// The pixel at (x, y), or the nearest one that is inside the picture.
__device__ int pixel_at(const uint8_t* in, int width, int height, int x, int y) {
  const int col = min(max(x, 0), width - 1);
  const int row = min(max(y, 0), height - 1);
  return in[row * width + col];
}

__global__ void sobel_kernel(const uint8_t* in, uint8_t* out, int width, int height) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;

  int gx = 0;
  int gy = 0;
  for (int dy = -1; dy <= 1; ++dy) {
    for (int dx = -1; dx <= 1; ++dx) {
      const int value = pixel_at(in, width, height, x + dx, y + dy);
      gx += dx * (2 - abs(dy)) * value;  // The middle row counts twice,
      gy += dy * (2 - abs(dx)) * value;  // and here the middle column.
    }
  }
  out[y * width + x] = min(abs(gx) + abs(gy), 255);
}

void solve(const uint8_t* in, uint8_t* out, int width, int height) {
  const dim3 block(16, 16);
  const dim3 grid(cdiv(width, block.x), cdiv(height, block.y));
  sobel_kernel<<<grid, block>>>(in, out, width, height);
  CHECK_CUDA(cudaGetLastError());
}
