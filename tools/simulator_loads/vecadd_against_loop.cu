// Prints the processor time, over all cores, of a vector add of SIZE floats: as a kernel, and as a
// plain loop. The memory has been touched before, so neither pays for page faults.

#include <algorithm>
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
double seconds_for(Add add, float* sums, int n) {
  double best = 1e9;
  for (int run = 0; run < 5; ++run) {
    std::fill_n(sums, n, 0.0f);
    const std::clock_t start = std::clock();
    add();
    cudaDeviceSynchronize();
    best = std::min(best, double(std::clock() - start) / CLOCKS_PER_SEC);
    if (std::count(sums, sums + n, 3.0f) != n) std::exit(1);
  }
  return best;
}

int main(int, char** argv) {
  const int n = std::atoi(argv[1]);
  float *a, *b, *c;
  for (float** vector : {&a, &b, &c}) cudaMallocManaged(vector, sizeof(float) * n);
  std::fill_n(a, n, 1.0f);
  std::fill_n(b, n, 2.0f);
  const double kernel = seconds_for([&] { vecadd<<<(n + 255) / 256, 256>>>(a, b, c, n); }, c, n);
  const double loop = seconds_for([&] { plain_loop(a, b, c, n); }, c, n);
  std::printf("%f %f\n", kernel, loop);
  return cudaDeviceReset();
}
