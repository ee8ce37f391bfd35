// fix_missing_sync: the host waits for the kernel before it reads managed memory.

#include "workbook.cuh"

constexpr int kThreads = 256;

__global__ void count_peaks(const float* x, int* peaks, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i == 0 || i >= n - 1) return;
  if (x[i] > x[i - 1] && x[i] > x[i + 1]) atomicAdd(peaks, 1);
}

void solve(const float* x, int* answer, int n) {
  int* peaks = nullptr;
  CHECK_CUDA(cudaMallocManaged(&peaks, sizeof(int)));
  *peaks = 0;

  count_peaks<<<cdiv(n, kThreads), kThreads>>>(x, peaks, n);
  CHECK_CUDA(cudaGetLastError());
  CHECK_CUDA(cudaDeviceSynchronize());  // The launch only joined a queue.

  *answer = *peaks;
  CHECK_CUDA(cudaFree(peaks));
}
