// softmax_backward: a warp for each row, and two passes over it: the average, then the gradient.

#include "reductions.cuh"
#include "workbook.cuh"

constexpr int kRowsPerBlock = 4;

__global__ void softmax_backward_kernel(const float* out, const float* d_out, float* d_in, int rows,
                                        int cols) {
  const int row = blockIdx.x * kRowsPerBlock + threadIdx.y;
  if (row >= rows) return;  // Whole warps leave, so no shuffle misses a lane.
  const int first = row * cols + threadIdx.x;
  const int end = (row + 1) * cols;

  float average = 0;
  for (int i = first; i < end; i += kWarpSize) average += out[i] * d_out[i];
  average = warp_sum(average);

  for (int i = first; i < end; i += kWarpSize) d_in[i] = out[i] * (d_out[i] - average);
}

void solve(const float* out, const float* d_out, float* d_in, int rows, int cols,
           cudaStream_t stream) {
  const dim3 block(kWarpSize, kRowsPerBlock);
  softmax_backward_kernel<<<cdiv(rows, kRowsPerBlock), block, 0, stream>>>(out, d_out, d_in, rows,
                                                                           cols);
  CHECK_CUDA(cudaGetLastError());
}
