// polynomial: all lanes want the same coefficient at the same time, which suits constant memory.

#include "workbook.cuh"

constexpr int kBlockSize = 256;
constexpr int kTerms = 8;

__constant__ float terms[kTerms];

__global__ void evaluate(const float* x, float* y, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const float point = x[i];
  float value = 0.0f;
  for (int k = kTerms - 1; k >= 0; --k) value = value * point + terms[k];  // Horner's rule.
  y[i] = value;
}

void solve(const float* coefficients, const float* x, float* y, int n) {
  CHECK_CUDA(cudaMemcpyToSymbol(terms, coefficients, sizeof(terms)));
  evaluate<<<cdiv(n, kBlockSize), kBlockSize>>>(x, y, n);
  CHECK_CUDA(cudaGetLastError());
}
