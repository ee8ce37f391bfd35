// matmul_backward: two products by one tiled kernel, which transposes a factor as it loads it.

#include "workbook.cuh"

constexpr int kTileSize = 16;

// A factor as the product sees it: rows x cols. If `turned`, memory holds its transpose.
struct Factor {
  const float* data;
  int rows;
  int cols;
  bool turned;

  // Zero beyond the edges.
  __device__ float at(int row, int col) const {
    if (row >= rows || col >= cols) return 0;
    return turned ? data[col * rows + row] : data[row * cols + col];
  }
};

using Tile = float[kTileSize][kTileSize + 1];  // Padded, since a turned factor goes in by columns.

// threadIdx.x runs the way that memory does, so the loads coalesce either way.
__device__ void fill(Tile& tile, Factor factor, int first_row, int first_col) {
  const int row = factor.turned ? threadIdx.x : threadIdx.y;
  const int col = factor.turned ? threadIdx.y : threadIdx.x;
  tile[row][col] = factor.at(first_row + row, first_col + col);
}

__global__ void product_kernel(Factor left, Factor right, float* out) {
  __shared__ Tile left_tile;
  __shared__ Tile right_tile;
  const int first_row = blockIdx.y * kTileSize;
  const int first_col = blockIdx.x * kTileSize;

  float sum = 0;
  for (int tile = 0; tile < cdiv(left.cols, kTileSize); ++tile) {
    fill(left_tile, left, first_row, tile * kTileSize);
    fill(right_tile, right, tile * kTileSize, first_col);
    __syncthreads();
    for (int i = 0; i < kTileSize; ++i)
      sum += left_tile[threadIdx.y][i] * right_tile[i][threadIdx.x];
    __syncthreads();
  }

  const int row = first_row + threadIdx.y;
  const int col = first_col + threadIdx.x;
  if (row < left.rows && col < right.cols) out[row * right.cols + col] = sum;
}

void multiply(Factor left, Factor right, float* out, cudaStream_t stream) {
  const dim3 grid(cdiv(right.cols, kTileSize), cdiv(left.rows, kTileSize));
  product_kernel<<<grid, dim3(kTileSize, kTileSize), 0, stream>>>(left, right, out);
  CHECK_CUDA(cudaGetLastError());
}

void solve(const float* a, const float* b, const float* d_c, float* d_a, float* d_b, int m, int n,
           int k, cudaStream_t stream) {
  multiply({d_c, m, n, false}, {b, n, k, true}, d_a, stream);
  multiply({a, k, m, true}, {d_c, m, n, false}, d_b, stream);
}
