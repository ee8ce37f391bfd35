#include <cub/device/device_reduce.cuh>

#include "problems/kit/cub_baseline.cuh"

void baseline(const float* in, float* total, int n, void* /*scratch*/, cudaStream_t stream) {
  with_cub_storage([=](void* storage, size_t& bytes) {
    return cub::DeviceReduce::Sum(storage, bytes, in, total, n, stream);
  });
}
