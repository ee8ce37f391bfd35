// add_bias: x runs along a row, so the lanes of a warp touch neighbouring elements.

#include "workbook.cuh"

__global__ void add_bias_kernel(const float* in, const float* bias, float* out, int rows,
                                int cols) {
  const int col = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < rows && col < cols) out[row * cols + col] = in[row * cols + col] + bias[col];
}

void solve(const float* in, const float* bias, float* out, int rows, int cols,
           cudaStream_t stream) {
  const dim3 block(32, 8);
  const dim3 grid(cdiv(cols, block.x), cdiv(rows, block.y));
  add_bias_kernel<<<grid, block, 0, stream>>>(in, bias, out, rows, cols);
  CHECK_CUDA(cudaGetLastError());
}
