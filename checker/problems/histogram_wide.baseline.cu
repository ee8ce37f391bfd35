#include <cub/device/device_histogram.cuh>

#include "problems/kit/cub_baseline.cuh"

void baseline(const uint8_t* in, unsigned* bins, int n, cudaStream_t stream) {
  with_cub_storage([=](void* storage, size_t& bytes) {
    return cub::DeviceHistogram::HistogramEven(storage, bytes, in, bins, /*num_levels=*/257, 0, 256,
                                               n, stream);
  });
}
