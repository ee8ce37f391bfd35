// mirror: one thread for each pixel of the output.

#include <cstdint>

#include "workbook.cuh"

__global__ void mirror_kernel(const uint8_t* in, uint8_t* out, int width, int height) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;

  const int from = y * width + (width - 1 - x);
  const int to = y * width + x;
  for (int c = 0; c < 3; ++c) out[3 * to + c] = in[3 * from + c];
}

void solve(const uint8_t* in, uint8_t* out, int width, int height) {
  const dim3 block(16, 16);
  const dim3 grid(cdiv(width, block.x), cdiv(height, block.y));
  mirror_kernel<<<grid, block>>>(in, out, width, height);
  CHECK_CUDA(cudaGetLastError());
}
