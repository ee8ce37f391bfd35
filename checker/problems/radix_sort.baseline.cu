#include <cub/device/device_radix_sort.cuh>

#include "problems/kit/cub_baseline.cuh"

void baseline(const unsigned* in, unsigned* out, int n, void* /*scratch*/, cudaStream_t stream) {
  with_cub_storage([=](void* storage, size_t& bytes) {
    return cub::DeviceRadixSort::SortKeys(storage, bytes, in, out, n, 0, 32, stream);
  });
}
