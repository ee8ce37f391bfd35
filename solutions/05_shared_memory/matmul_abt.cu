// matmul_abt: both tiles are loaded by rows. That of B is read by columns, so it is padded.

#include "workbook.cuh"

constexpr int kTileSize = 32;

__global__ void product_abt(const float* a, const float* b, float* c, int rows, int cols,
                            int depth) {
  __shared__ float a_tile[kTileSize][kTileSize];
  __shared__ float b_tile[kTileSize][kTileSize + 1];

  const int y = threadIdx.y;
  const int x = threadIdx.x;
  const int row = blockIdx.y * kTileSize + y;
  const int col = blockIdx.x * kTileSize + x;
  const int b_row = blockIdx.x * kTileSize + y;  // The row of B that this thread helps to load.

  float sum = 0.0f;
  for (int start = 0; start < depth; start += kTileSize) {
    const bool inside = start + x < depth;
    a_tile[y][x] = inside && row < rows ? a[row * depth + start + x] : 0.0f;
    b_tile[y][x] = inside && b_row < cols ? b[b_row * depth + start + x] : 0.0f;
    __syncthreads();

    for (int k = 0; k < kTileSize; ++k) sum += a_tile[y][k] * b_tile[x][k];
    __syncthreads();
  }
  if (row < rows && col < cols) c[row * cols + col] = sum;
}

void solve(const float* a, const float* b, float* c, int rows, int cols, int depth) {
  const dim3 block(kTileSize, kTileSize);
  const dim3 grid(cdiv(cols, kTileSize), cdiv(rows, kTileSize));
  product_abt<<<grid, block>>>(a, b, c, rows, cols, depth);
  CHECK_CUDA(cudaGetLastError());
}
