// round_trip: allocate, copy in, launch, copy out, free.

#include "workbook.cuh"

constexpr int kBlockSize = 256;

// Converts an array in GPU memory, in place.
__global__ void to_fahrenheit(float* degrees, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) degrees[i] = 1.8f * degrees[i] + 32.0f;
}

void solve(const float* celsius, float* fahrenheit, int n) {
  const size_t bytes = n * sizeof(float);
  float* degrees = nullptr;
  CHECK_CUDA(cudaMalloc(&degrees, bytes));
  CHECK_CUDA(cudaMemcpy(degrees, celsius, bytes, cudaMemcpyHostToDevice));

  to_fahrenheit<<<cdiv(n, kBlockSize), kBlockSize>>>(degrees, n);
  CHECK_CUDA(cudaGetLastError());

  CHECK_CUDA(cudaMemcpy(fahrenheit, degrees, bytes, cudaMemcpyDeviceToHost));
  CHECK_CUDA(cudaFree(degrees));
}
