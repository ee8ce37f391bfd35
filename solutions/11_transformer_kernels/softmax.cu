// softmax: a block for each row, and three passes over it: the maximum, the sum, the result.
//
// Subtracting the same number from a whole row leaves its softmax as it was. With the row's maximum
// subtracted, every exp is at most 1 and one of them is exactly 1: no overflow, and no 0 / 0.

#include "reductions.cuh"
#include "workbook.cuh"

constexpr int kBlockSize = 256;

__global__ void softmax_kernel(const float* in, float* out, int cols) {
  in += static_cast<size_t>(blockIdx.x) * cols;
  out += static_cast<size_t>(blockIdx.x) * cols;

  float maximum = -INFINITY;
  for (int col = threadIdx.x; col < cols; col += kBlockSize) maximum = fmaxf(maximum, in[col]);
  maximum = block_max(maximum);

  float sum = 0.0f;
  for (int col = threadIdx.x; col < cols; col += kBlockSize) sum += expf(in[col] - maximum);
  sum = block_sum(sum);

  for (int col = threadIdx.x; col < cols; col += kBlockSize)
    out[col] = expf(in[col] - maximum) / sum;
}

void solve(const float* in, float* out, int rows, int cols) {
  softmax_kernel<<<rows, kBlockSize>>>(in, out, cols);
  CHECK_CUDA(cudaGetLastError());
}
