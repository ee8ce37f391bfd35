// fix_missing_event: an event holds the second kernel back until the weights have arrived.

#include "buffer.cuh"
#include "workbook.cuh"

constexpr int kThreads = 256;

__global__ void square(const float* x, float* y, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = x[i] * x[i];
}

__global__ void weigh(float* y, const float* weights, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] *= weights[i];
}

void solve(const float* x, const float* weights, float* y, int n) {
  DeviceBuffer<float> device_weights(n);
  cudaStream_t copying, computing;
  CHECK_CUDA(cudaStreamCreate(&copying));
  CHECK_CUDA(cudaStreamCreate(&computing));
  cudaEvent_t arrived;
  CHECK_CUDA(cudaEventCreateWithFlags(&arrived, cudaEventDisableTiming));

  CHECK_CUDA(cudaMemcpyAsync(device_weights.data(), weights, n * sizeof(float),
                             cudaMemcpyHostToDevice, copying));
  CHECK_CUDA(cudaEventRecord(arrived, copying));

  square<<<cdiv(n, kThreads), kThreads, 0, computing>>>(x, y, n);
  CHECK_CUDA(cudaStreamWaitEvent(computing, arrived));  // No sooner: square needs no weights.
  weigh<<<cdiv(n, kThreads), kThreads, 0, computing>>>(y, device_weights.data(), n);
  CHECK_CUDA(cudaGetLastError());

  CHECK_CUDA(cudaDeviceSynchronize());
  CHECK_CUDA(cudaEventDestroy(arrived));
  CHECK_CUDA(cudaStreamDestroy(copying));
  CHECK_CUDA(cudaStreamDestroy(computing));
}
