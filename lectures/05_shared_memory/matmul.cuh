// What the two matrix products of this lecture share: their inputs, their timing and their check.
#pragma once

#include <algorithm>
#include <cfloat>
#include <vector>

#include "buffer.cuh"
#include "check.cuh"
#include "options.cuh"
#include "timer.cuh"
#include "workbook.cuh"

constexpr Sizes kMatmulSizes = {4096, 64, 32'768};  // n * n must fit in an int.

// The whole product would take a CPU minutes, so this checks 16 rows, from the first to the last.
inline bool is_product(const std::vector<float>& a, const std::vector<float>& b,
                       const std::vector<float>& c, int n) {
  constexpr int kRowsChecked = 16;
  for (int sample = 0; sample < kRowsChecked; ++sample) {
    const int row = sample * (n - 1) / (kRowsChecked - 1);
    std::vector<double> expected(n);
    double magnitude = 0;  // No element of b is beyond ±1, so no sum in this row is beyond this.
    for (int k = 0; k < n; ++k) {
      const double from_a = a[row * n + k];
      magnitude += std::abs(from_a);
      for (int col = 0; col < n; ++col) expected[col] += from_a * b[k * n + col];
    }
    // Rounding errors go both ways, so n of them add up to about sqrt(n) times one.
    const double tolerance = std::sqrt(n) * FLT_EPSILON * magnitude;
    const std::vector<float> got(c.begin() + row * n, c.begin() + (row + 1) * n);
    if (!all_close(got, expected, tolerance)) return false;
  }
  return true;
}

// Multiplies two random n x n matrices by launch(a, b, c, n), and gives main()'s exit code.
template <typename Launch>
int run_matmul(int n, Launch launch) {
  const std::vector<float> host_a = random_floats(n * n, 1);
  const std::vector<float> host_b = random_floats(n * n, 2);
  const DeviceBuffer<float> a(host_a), b(host_b);
  DeviceBuffer<float> c(a.size());

  const auto multiply = [&] { launch(a.data(), b.data(), c.data(), n); };
  multiply();
  CHECK_CUDA(cudaGetLastError());
  printf("%d x %d matrices\n", n, n);
  if (!kOnSimulator) {
    const float ms = median_ms(multiply, 5);
    printf("%.2f ms, %.1f TFLOP/s\n", ms, tflop_per_s(2.0 * n * n * n, ms));
  }
  return verdict(is_product(host_a, host_b, c.to_host(), n));
}
