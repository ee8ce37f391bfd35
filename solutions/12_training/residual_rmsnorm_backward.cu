// residual_rmsnorm_backward: one kernel goes along the rows, and another down the columns.
//
// Each element of d_weight belongs to one block, which adds its terms in an order that the code
// fixes. So no run can differ from another.

#include "reductions.cuh"
#include "workbook.cuh"

constexpr int kRowsPerBlock = 4;
constexpr int kWarpsPerStrip = 16;  // They share the rows of a strip of 32 columns.

__global__ void input_gradient_kernel(const float* sum, const float* scales, const float* weight,
                                      const float* d_sum, const float* d_out, float* d_x, int rows,
                                      int cols) {
  const int row = blockIdx.x * kRowsPerBlock + threadIdx.y;
  if (row >= rows) return;
  const int start = row * cols;
  const float scale = scales[row];
  const auto unit = [&](int col) { return sum[start + col] * scale; };
  const auto pull = [&](int col) { return d_out[start + col] * weight[col]; };

  float along = 0;
  for (int col = threadIdx.x; col < cols; col += kWarpSize) along += pull(col) * unit(col);
  along = warp_sum(along) / cols;

  for (int col = threadIdx.x; col < cols; col += kWarpSize) {
    d_x[start + col] = d_sum[start + col] + scale * (pull(col) - unit(col) * along);
  }
}

__global__ void weight_gradient_kernel(const float* sum, const float* scales, const float* d_out,
                                       float* d_weight, int rows, int cols) {
  __shared__ float shares[kWarpsPerStrip][kWarpSize];
  const int col = blockIdx.x * kWarpSize + threadIdx.x;

  float share = 0;
  for (int row = threadIdx.y; row < rows && col < cols; row += kWarpsPerStrip) {
    share += d_out[row * cols + col] * sum[row * cols + col] * scales[row];
  }
  shares[threadIdx.y][threadIdx.x] = share;
  __syncthreads();

  if (threadIdx.y != 0 || col >= cols) return;
  float total = 0;
  for (int warp = 0; warp < kWarpsPerStrip; ++warp) total += shares[warp][threadIdx.x];
  d_weight[col] = total;
}

void solve(const float* sum, const float* scales, const float* weight, const float* d_sum,
           const float* d_out, float* d_x, float* d_weight, int rows, int cols,
           cudaStream_t stream) {
  input_gradient_kernel<<<cdiv(rows, kRowsPerBlock), dim3(kWarpSize, kRowsPerBlock), 0, stream>>>(
      sum, scales, weight, d_sum, d_out, d_x, rows, cols);
  weight_gradient_kernel<<<cdiv(cols, kWarpSize), dim3(kWarpSize, kWarpsPerStrip), 0, stream>>>(
      sum, scales, d_out, d_weight, rows, cols);
  CHECK_CUDA(cudaGetLastError());
}
