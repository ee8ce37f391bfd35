// predict_bytes: count each array access, at the size of its type.

#include <cstdint>

#include "workbook.cuh"

constexpr int kBlockSize = 256;

// Adds a new frame from a camera to a long exposure, and marks the pixels that are now full.
__global__ void expose(const uint8_t* frame, const float* gain, double* total, int* full,
                       double limit) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float light = frame[i] * gain[i];
  const double sum = total[i] + light;
  total[i] = sum;
  full[i] = sum > limit;
}

int bytes_loaded(int n) {
  return n * (sizeof(uint8_t) + sizeof(float) + sizeof(double));  // frame, gain and total.
}

int bytes_stored(int n) {
  return n * (sizeof(double) + sizeof(int));  // total and full.
}

void solve(const uint8_t* frame, const float* gain, double* total, int* full, double limit, int n,
           int* loaded, int* stored) {
  *loaded = bytes_loaded(n);
  *stored = bytes_stored(n);
  expose<<<n / kBlockSize, kBlockSize>>>(frame, gain, total, full, limit);
  CHECK_CUDA(cudaGetLastError());
}
