// Times a vector add of SIZE floats, as a kernel and as a plain loop. Each line has the seconds on
// the clock, and those of all cores together. Neither pays for page faults: the memory has been
// touched.

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <initializer_list>

__global__ void vecadd(const float* a, const float* b, float* c, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) c[i] = a[i] + b[i];
}

void plain_loop(const float* a, const float* b, float* c, int n) {
  for (int i = 0; i < n; ++i) c[i] = a[i] + b[i];
}

// The best of five. A wrong sum ends the program.
template <typename Add>
void print_times(Add add, float* sums, int n) {
  using Clock = std::chrono::steady_clock;
  double elapsed = 1e9, processor = 1e9;
  for (int run = 0; run < 5; ++run) {
    std::fill_n(sums, n, 0.0f);
    const auto start = Clock::now();
    const std::clock_t ticks = std::clock();
    add();
    cudaDeviceSynchronize();
    processor = std::min(processor, double(std::clock() - ticks) / CLOCKS_PER_SEC);
    elapsed = std::min(elapsed, std::chrono::duration<double>(Clock::now() - start).count());
    if (std::count(sums, sums + n, 3.0f) != n) std::exit(1);
  }
  std::printf("%f %f\n", elapsed, processor);
}

int main(int, char** argv) {
  const int n = std::atoi(argv[1]);
  float *a, *b, *c;
  for (float** vector : {&a, &b, &c}) cudaMallocManaged(vector, sizeof(float) * n);
  std::fill_n(a, n, 1.0f);
  std::fill_n(b, n, 2.0f);
  print_times([&] { vecadd<<<(n + 255) / 256, 256>>>(a, b, c, n); }, c, n);
  print_times([&] { plain_loop(a, b, c, n); }, c, n);
  return cudaDeviceReset();
}
