// Is the GPU faster? The same job runs on one CPU core and on the GPU, with more and more work for
// each element. The copies to the GPU and back are timed too, because the user waits for them.
//
//   nvcc -O2 -arch=native -I common lectures/01_first_kernel/cpu_vs_gpu.cu -o cpu_vs_gpu && ./cpu_vs_gpu

#include <algorithm>
#include <chrono>
#include <vector>

#include "buffer.cuh"
#include "check.cuh"
#include "options.cuh"
#include "timer.cuh"
#include "workbook.cuh"

constexpr int kBlockSize = 256;

// A savings account: interest and a deposit, every month. Compiled for both CPU and GPU.
__host__ __device__ float grow(float balance, int months) {
  for (int month = 0; month < months; ++month) balance = balance * 1.002f + 0.01f;
  return balance;
}

__global__ void grow_kernel(const float* before, float* after, int n, int months) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) after[i] = grow(before[i], months);
}

// The best of three runs by the CPU's clock, waiting for the GPU each time. Lecture 3 says why.
template <typename Work>
double best_ms(Work work) {
  using Clock = std::chrono::steady_clock;
  double best = INFINITY;
  for (int run = 0; run < 3; ++run) {
    const auto start = Clock::now();
    work();
    CHECK_CUDA(cudaDeviceSynchronize());
    best = std::min(best, std::chrono::duration<double, std::milli>(Clock::now() - start).count());
  }
  return best;
}

bool race(const std::vector<float>& before, int months) {
  const int n = static_cast<int>(before.size());
  std::vector<float> from_cpu(n), from_gpu(n);
  DeviceBuffer<float> in(n), out(n);

  const double cpu_ms = best_ms([&] {
    for (int i = 0; i < n; ++i) from_cpu[i] = grow(before[i], months);
  });
  const double copy_in_ms = best_ms([&] {
    CHECK_CUDA(cudaMemcpy(in.data(), before.data(), in.bytes(), cudaMemcpyHostToDevice));
  });
  const double kernel_ms = best_ms([&] {
    grow_kernel<<<cdiv(n, kBlockSize), kBlockSize>>>(in.data(), out.data(), n, months);
    CHECK_CUDA(cudaGetLastError());
  });
  const double copy_out_ms = best_ms([&] {
    CHECK_CUDA(cudaMemcpy(from_gpu.data(), out.data(), out.bytes(), cudaMemcpyDeviceToHost));
  });

  const double copies_ms = copy_in_ms + copy_out_ms;
  printf("%6d %9.2f %10.3f %10.2f %13.0fx %12.1fx\n", months, cpu_ms, kernel_ms, copies_ms,
         cpu_ms / kernel_ms, cpu_ms / (kernel_ms + copies_ms));

  // The two may round each month's step differently. Balances stay below 8, where that is 1e-6.
  return all_close(from_gpu, from_cpu, months * 1e-6);
}

int main(int argc, char** argv) {
  const int n = size_option(argc, argv, {1'000'000, 1000});
  require_real_gpu("it compares a GPU's time with a CPU's");
  const std::vector<float> before = random_floats(n, 1, 0.0f, 1.0f);

  printf("%d accounts\n", n);
  printf("months    CPU ms  kernel ms  copies ms   kernel alone   with copies\n");
  bool right = true;
  for (const int months : {1, 4, 16, 64, 256}) right &= race(before, months);
  return verdict(right);
}
