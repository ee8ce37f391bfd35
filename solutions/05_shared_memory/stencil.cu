// stencil: the block loads its elements and a halo once, and every thread adds up from the tile.

#include "workbook.cuh"

constexpr int kBlockSize = 256;
constexpr int kRadius = 4;
constexpr int kTileSize = kBlockSize + 2 * kRadius;

__global__ void stencil_kernel(const float* in, float* out, int n) {
  __shared__ float tile[kTileSize];
  const int first = blockIdx.x * kBlockSize;

  // The tile is longer than the block, so the first few threads go round twice.
  for (int slot = threadIdx.x; slot < kTileSize; slot += kBlockSize) {
    const int source = first - kRadius + slot;
    tile[slot] = source >= 0 && source < n ? in[source] : 0.0f;
  }
  __syncthreads();

  // This thread's own element is at threadIdx.x + kRadius, so its window starts at threadIdx.x.
  float sum = 0.0f;
  for (int k = 0; k <= 2 * kRadius; ++k) sum += tile[threadIdx.x + k];
  const int i = first + threadIdx.x;
  if (i < n) out[i] = sum;
}

void solve(const float* in, float* out, int n) {
  stencil_kernel<<<cdiv(n, kBlockSize), kBlockSize>>>(in, out, n);
  CHECK_CUDA(cudaGetLastError());
}
