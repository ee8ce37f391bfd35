#include <cub/device/device_scan.cuh>

#include "problems/kit/cub_baseline.cuh"

void baseline(const float* in, float* out, int n, void* /*scratch*/, cudaStream_t stream) {
  with_cub_storage([=](void* storage, size_t& bytes) {
    return cub::DeviceScan::InclusiveSum(storage, bytes, in, out, n, stream);
  });
}
