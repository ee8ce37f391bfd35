// The best ratio that `bench` can give a kernel that only reads, such as gemm_int4. Its baseline is
// a copy of half as many bytes, whose last writes are still in L2 when the clock stops.
//
//   nvcc -std=c++17 -O2 -arch=native -I checker tools/calibration/measure_reads.cu && ./a.out

#include <functional>

#include "execution/driver/stopwatch.cuh"

constexpr int kBlockSize = 256;
constexpr int kLoads = 4;  // Of one thread.
constexpr int kRounds = 21;

__global__ void read_only(const uint4* nonzero, unsigned* never_written) {
  const uint4* mine = nonzero + blockIdx.x * kBlockSize * kLoads + threadIdx.x;
  unsigned bits = 0;
#pragma unroll
  for (int i = 0; i < kLoads; ++i) {
    const uint4 words = mine[i * kBlockSize];
    bits |= words.x | words.y | words.z | words.w;
  }
  if (bits == 0) *never_written = 1;
}

template <typename Work>
float median_microseconds(workbook::Stopwatch& stopwatch, const Work& work) {
  std::vector<float> times(kRounds);
  for (float& time : times) time = 1000 * stopwatch.time([] {}, std::cref(work)).ms;
  std::sort(times.begin(), times.end());
  return times[kRounds / 2];
}

int main() {
  using namespace workbook;
  Stopwatch stopwatch;
  std::printf("  MiB   read, us   copy, us   ratio\n");
  for (const std::size_t mebibytes : {1, 4, 8, 16, 32, 48, 64, 128, 512}) {
    const std::size_t bytes = mebibytes << 20;
    const Memory array = allocate(Place::kDevice, bytes);
    fill(array.get(), Element::kU32, bytes / 4, {1, UINT32_MAX, true}, 0, stopwatch.stream());
    const float read = median_microseconds(stopwatch, [&] {
      read_only<<<bytes / sizeof(uint4) / kLoads / kBlockSize, kBlockSize, 0, stopwatch.stream()>>>(
          static_cast<uint4*>(array.get()), nullptr);
    });
    const float copy = median_microseconds(stopwatch, Copy(bytes, 1, stopwatch.stream()));
    std::printf("%5zu %10.2f %10.2f %7.3f\n", mebibytes, read, copy, copy / read);
  }
}
