// gather: a thread for each float of the output, so that neighbouring lanes share a record.

#include "workbook.cuh"

constexpr int kBlockSize = 256;

__global__ void gather_kernel(const float* table, const int* picks, float* out, int count,
                              int width) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count * width) return;
  const int record = picks[i / width];
  const int field = i % width;
  out[i] = table[record * width + field];
}

void solve(const float* table, const int* picks, float* out, int count, int width) {
  gather_kernel<<<cdiv(count * width, kBlockSize), kBlockSize>>>(table, picks, out, count, width);
  CHECK_CUDA(cudaGetLastError());
}
