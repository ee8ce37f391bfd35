// adamw: a thread for each weight, which reads four numbers and writes three.

#include <cmath>

#include "workbook.cuh"

constexpr int kBlockSize = 256;

struct Average {
  float* values;
  float beta;
  float correction;

  // Takes in a sample, and returns the average as if it had not started at zero.
  __device__ float update(int i, float sample) const {
    const float value = beta * values[i] + (1 - beta) * sample;
    values[i] = value;
    return value * correction;
  }
};

__global__ void adamw_kernel(float* weights, const float* gradient, Average mean, Average square,
                             int n, float rate, float epsilon, float decay) {
  const int i = blockIdx.x * kBlockSize + threadIdx.x;
  if (i >= n) return;
  const float g = gradient[i];
  const float weight = weights[i];
  const float m = mean.update(i, g);
  const float s = square.update(i, g * g);
  weights[i] = weight - rate * (m / (sqrtf(s) + epsilon) + decay * weight);
}

// In double, since a power of 0.999 is so near 1 that the difference keeps few of a float's digits.
float correction(double beta, int step) { return 1 / (1 - std::pow(beta, step)); }

void solve(float* weights, const float* gradient, float* mean, float* square, int n, int step,
           float rate, float beta1, float beta2, float epsilon, float decay, cudaStream_t stream) {
  adamw_kernel<<<cdiv(n, kBlockSize), kBlockSize, 0, stream>>>(
      weights, gradient, {mean, beta1, correction(beta1, step)},
      {square, beta2, correction(beta2, step)}, n, rate, epsilon, decay);
  CHECK_CUDA(cudaGetLastError());
}
