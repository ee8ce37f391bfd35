// sgemm_square: c = a b, with a square of 8 x 8 results for each thread.
//
// sgemm_column reused only b. Here each value of a and each value of b serves 8 multiply-adds, so
// it is 16 reads of shared memory for 64 of them.

#include "matmul.cuh"

constexpr int kBlockRows = 128;  // Threads own more, so the block's tile has grown too.
constexpr int kBlockCols = 128;
constexpr int kDepth = 16;
constexpr int kThreadRows = 8;
constexpr int kThreadCols = 8;
constexpr int kThreadsAcross = kBlockCols / kThreadCols;
constexpr int kThreads = kBlockRows / kThreadRows * kThreadsAcross;

// The bounds hold a thread to 128 registers, so that two blocks fit on an SM.
__global__ void __launch_bounds__(kThreads, 2)
    sgemm_square_kernel(const float* a, const float* b, float* c, int m, int n, int k) {
  __shared__ float a_tile[kBlockRows][kDepth];
  __shared__ float b_tile[kDepth][kBlockCols];
  const int block_row = blockIdx.y * kBlockRows;
  const int block_col = blockIdx.x * kBlockCols;
  const int thread_row = threadIdx.x / kThreadsAcross * kThreadRows;
  const int thread_col = threadIdx.x % kThreadsAcross * kThreadCols;

  float sums[kThreadRows][kThreadCols] = {};
  for (int first = 0; first < k; first += kDepth) {
    load_tile<kThreads>(a_tile, window(a, m, k, block_row, first));
    load_tile<kThreads>(b_tile, window(b, k, n, first, block_col));
    __syncthreads();  // The tiles are whole.

#pragma unroll
    for (int i = 0; i < kDepth; ++i) {
      float a_values[kThreadRows];
      float b_values[kThreadCols];
#pragma unroll
      for (int row = 0; row < kThreadRows; ++row) a_values[row] = a_tile[thread_row + row][i];
#pragma unroll
      for (int col = 0; col < kThreadCols; ++col) b_values[col] = b_tile[i][thread_col + col];
#pragma unroll
      for (int row = 0; row < kThreadRows; ++row) {
#pragma unroll
        for (int col = 0; col < kThreadCols; ++col) sums[row][col] += a_values[row] * b_values[col];
      }
    }
    __syncthreads();  // Everyone has finished with them.
  }

  const auto out = window(c, m, n, block_row + thread_row, block_col + thread_col);
#pragma unroll
  for (int row = 0; row < kThreadRows; ++row) {
#pragma unroll
    for (int col = 0; col < kThreadCols; ++col) {
      if (out.has(row, col)) *out.at(row, col) = sums[row][col];
    }
  }
}

void solve(const float* a, const float* b, float* c, int m, int n, int k, cudaStream_t stream) {
  const dim3 grid(cdiv(n, kBlockCols), cdiv(m, kBlockRows));
  sgemm_square_kernel<<<grid, kThreads, 0, stream>>>(a, b, c, m, n, k);
  CHECK_CUDA(cudaGetLastError());
}
