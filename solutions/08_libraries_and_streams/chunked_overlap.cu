// chunked_overlap: chunks take turns among three streams, and each has its own part of the arrays.

#include <algorithm>

#include "buffer.cuh"
#include "workbook.cuh"

constexpr int kThreads = 256;
constexpr int kChunkSize = 2048;
constexpr int kStreams = 3;  // One each for copying in, computing and copying out, at any moment.

__global__ void blend(const float* a, const float* b, float* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = 0.25f * a[i] + 0.75f * b[i];
}

void solve(const float* a, const float* b, float* out, int n) {
  DeviceBuffer<float> device_a(n);
  DeviceBuffer<float> device_b(n);
  DeviceBuffer<float> device_out(n);
  cudaStream_t streams[kStreams];
  for (cudaStream_t& stream : streams) CHECK_CUDA(cudaStreamCreate(&stream));

  for (int at = 0; at < n; at += kChunkSize) {
    cudaStream_t stream = streams[at / kChunkSize % kStreams];
    const int count = std::min(kChunkSize, n - at);
    const size_t bytes = count * sizeof(float);
    float* const chunk_a = device_a.data() + at;
    float* const chunk_b = device_b.data() + at;
    float* const chunk_out = device_out.data() + at;

    CHECK_CUDA(cudaMemcpyAsync(chunk_a, a + at, bytes, cudaMemcpyHostToDevice, stream));
    CHECK_CUDA(cudaMemcpyAsync(chunk_b, b + at, bytes, cudaMemcpyHostToDevice, stream));
    blend<<<cdiv(count, kThreads), kThreads, 0, stream>>>(chunk_a, chunk_b, chunk_out, count);
    CHECK_CUDA(cudaMemcpyAsync(out + at, chunk_out, bytes, cudaMemcpyDeviceToHost, stream));
  }
  CHECK_CUDA(cudaGetLastError());

  for (cudaStream_t stream : streams) {
    CHECK_CUDA(cudaStreamSynchronize(stream));
    CHECK_CUDA(cudaStreamDestroy(stream));
  }
}
