// Counts the positive elements of an array, and is faulty on purpose: all the threads update one
// counter with a plain +=. Run it on a GPU to see the damage, and on the simulator for the cause.
//
//   nvcc -arch=native -I common lectures/06_reductions/race_seen.cu -o race_seen && ./race_seen

#include <algorithm>
#include <vector>

#include "buffer.cuh"
#include "check.cuh"
#include "options.cuh"
#include "workbook.cuh"

constexpr int kBlockSize = 256;
constexpr int kRuns = 3;

__global__ void count_positive(const float* values, int* count, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n && values[i] > 0.0f) *count += 1;  // A load, an addition and a store.
}

int main(int argc, char** argv) {
  const int n = size_option(argc, argv, {1'000'000, 1000});
  const std::vector<float> host_values = random_floats(n, 1);
  const DeviceBuffer<float> values(host_values);
  DeviceBuffer<int> count(1);

  const auto is_positive = [](float value) { return value > 0.0f; };
  const auto expected = std::count_if(host_values.begin(), host_values.end(), is_positive);
  printf("The CPU counts %td.\n", expected);

  bool right = true;
  for (int run = 0; run < kRuns; ++run) {
    count.zero();
    count_positive<<<cdiv(n, kBlockSize), kBlockSize>>>(values.data(), count.data(), n);
    CHECK_CUDA(cudaGetLastError());
    const int counted = count.to_host()[0];
    printf("The kernel counts %d.\n", counted);
    right = right && counted == expected;
  }
  return verdict(right);
}
