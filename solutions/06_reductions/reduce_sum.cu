// reduce_sum: each block adds up its elements as a tree, and one of its threads adds that sum to
// the total.

#include "workbook.cuh"

constexpr int kBlockSize = 256;  // A power of two, so that the tree halves evenly.

__global__ void reduce_sum_kernel(const float* in, float* total, int n) {
  __shared__ float sums[kBlockSize];
  const int t = threadIdx.x;
  const int i = blockIdx.x * kBlockSize + t;
  sums[t] = i < n ? in[i] : 0.0f;  // Spare threads stay for the barriers, and bring a zero.

  for (int half = kBlockSize / 2; half > 0; half /= 2) {
    __syncthreads();
    if (t < half) sums[t] += sums[t + half];
  }
  if (t == 0) atomicAdd(total, sums[0]);
}

void solve(const float* in, float* total, int n) {
  // Not in the kernel: other blocks might add to the total before block 0 had cleared it.
  CHECK_CUDA(cudaMemset(total, 0, sizeof(float)));
  reduce_sum_kernel<<<cdiv(n, kBlockSize), kBlockSize>>>(in, total, n);
  CHECK_CUDA(cudaGetLastError());
}
