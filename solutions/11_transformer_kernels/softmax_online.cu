// softmax_online: softmax in two passes instead of three. One block works on each row.

#include <cfloat>

#include "reductions.cuh"
#include "workbook.cuh"

constexpr int kBlockSize = 256;

__global__ void softmax_online_kernel(const float* in, float* out, int cols) {
  in += size_t(blockIdx.x) * cols;
  out += size_t(blockIdx.x) * cols;

  // Not -INFINITY: a masked first element would then give exp(-inf - -inf), which is NaN.
  float maximum = -FLT_MAX;
  float sum = 0;
  for (int col = threadIdx.x; col < cols; col += kBlockSize) {
    const float x = in[col];
    const float highest = fmaxf(maximum, x);
    sum = sum * __expf(maximum - highest) + __expf(x - highest);
    maximum = highest;
  }

  // Each thread's sum is relative to its own maximum. They can be added once they share one.
  const float row_maximum = block_max(maximum);
  const float row_sum = block_sum(sum * __expf(maximum - row_maximum));

  for (int col = threadIdx.x; col < cols; col += kBlockSize) {
    out[col] = __expf(in[col] - row_maximum) / row_sum;
  }
}

void solve(const float* in, float* out, int rows, int cols, cudaStream_t stream) {
  softmax_online_kernel<<<rows, kBlockSize, 0, stream>>>(in, out, cols);
  CHECK_CUDA(cudaGetLastError());
}
