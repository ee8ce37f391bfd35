// A first try at a transpose: right, but slow.

#include "workbook.cuh"

__global__ void transpose(const float* in, float* out, int rows, int cols) {
  const int row = blockIdx.y * 32 + threadIdx.y;
  const int col = blockIdx.x * 32 + threadIdx.x;
  if (row < rows && col < cols) {
    const float value = in[row * cols + col];
    out[col * rows + row] = value;
  }
}

void solve(const float* in, float* out, int rows, int cols) {
  const dim3 block(32, 32);
  const dim3 grid(cdiv(cols, 32), cdiv(rows, 32));
  transpose<<<grid, block>>>(in, out, rows, cols);
}
