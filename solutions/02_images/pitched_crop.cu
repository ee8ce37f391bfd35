// pitched_crop: rows are found by the pitch, and the guard goes by the width.

#include "workbook.cuh"

__global__ void crop_kernel(const float* in, size_t in_pitch, int left, int top, float* out,
                            size_t out_pitch, int width, int height) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;

  const float* in_row = in + (top + y) * (in_pitch / sizeof(float));
  float* out_row = out + y * (out_pitch / sizeof(float));
  out_row[x] = in_row[left + x];
}

void solve(const float* in, size_t in_pitch, int left, int top, float* out, size_t out_pitch,
           int width, int height) {
  const dim3 block(16, 16);
  const dim3 grid(cdiv(width, block.x), cdiv(height, block.y));
  crop_kernel<<<grid, block>>>(in, in_pitch, left, top, out, out_pitch, width, height);
  CHECK_CUDA(cudaGetLastError());
}
