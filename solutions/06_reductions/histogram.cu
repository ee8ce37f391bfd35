// histogram: each block counts many bytes into bins of its own, then adds those to the real ones.

#include <cstdint>

#include "workbook.cuh"

constexpr int kBlockSize = 256;
constexpr int kBins = 256;
constexpr int kBytesPerThread = 32;  // A block must count far more bytes than it has bins to add.
static_assert(kBlockSize == kBins, "each thread looks after one bin");

__global__ void count_bytes(const uint8_t* bytes, unsigned* bins, int n) {
  __shared__ unsigned block_bins[kBins];
  block_bins[threadIdx.x] = 0;
  __syncthreads();

  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    atomicAdd(&block_bins[bytes[i]], 1u);
  }
  __syncthreads();

  atomicAdd(&bins[threadIdx.x], block_bins[threadIdx.x]);
}

void solve(const uint8_t* bytes, unsigned* bins, int n) {
  CHECK_CUDA(cudaMemset(bins, 0, kBins * sizeof(unsigned)));
  count_bytes<<<cdiv(n, kBlockSize * kBytesPerThread), kBlockSize>>>(bytes, bins, n);
  CHECK_CUDA(cudaGetLastError());
}
