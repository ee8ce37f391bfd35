// fix_pointers: each processor follows only pointers into its own memory.

#include "buffer.cuh"
#include "workbook.cuh"

constexpr int kBlockSize = 256;

__global__ void look_up(const int* item, const float* prices, float* cost, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) cost[i] = prices[item[i]];
}

void solve(const int* item, const float* prices, int kinds, float* cost, float* last_cost, int n) {
  DeviceBuffer<float> table(kinds);
  CHECK_CUDA(cudaMemcpy(table.data(), prices, table.bytes(), cudaMemcpyHostToDevice));
  look_up<<<cdiv(n, kBlockSize), kBlockSize>>>(item, table.data(), cost, n);
  CHECK_CUDA(cudaGetLastError());
  CHECK_CUDA(cudaMemcpy(last_cost, cost + n - 1, sizeof(float), cudaMemcpyDeviceToHost));
}
