// Measures the two ceilings, for ceilings.cu and roofline.cu.
#pragma once

#include <cmath>
#include <vector>

#include "buffer.cuh"
#include "check.cuh"
#include "timer.cuh"
#include "workbook.cuh"

constexpr int kSteps = 4096;

// One load, thousands of multiply-adds, one store. fmaf(a, b, c) is a * b + c in one instruction.
__global__ void multiply_add(const float* in, float* out, float scale, float shift) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  float x = in[i];
  // The compiler writes the body out 256 times, so that counting the steps costs next to nothing.
#pragma unroll 256
  for (int step = 0; step < kSteps; ++step) x = fmaf(x, scale, shift);
  out[i] = x;
}

struct Ceiling {
  double rate;
  bool right;  // Whether the work that was timed gave the right answer.
};

inline Ceiling measure_tflop_per_s() {
  constexpr int kBlockSize = 256, kThreads = 1 << 22;  // Whole blocks, so the kernel has no guard.
  constexpr float kScale = 0.9999f, kShift = 0.001f;
  const std::vector<float> values = random_floats(kThreads, 1);
  const DeviceBuffer<float> in(values);
  DeviceBuffer<float> out(kThreads);
  const float ms = median_ms([&] {
    multiply_add<<<kThreads / kBlockSize, kBlockSize>>>(in.data(), out.data(), kScale, kShift);
  });

  // The CPU would take a minute over all of it, so it checks a sample.
  const std::vector<float> results = out.to_host();
  bool right = true;
  for (int i = 0; i < kThreads; i += 9973) {
    float x = values[i];
    for (int step = 0; step < kSteps; ++step) x = std::fma(x, kScale, kShift);
    right &= results[i] == x;
  }
  return {tflop_per_s(2.0 * kSteps * kThreads, ms), right};
}

// NVIDIA's own copy of n floats, from one place in GPU memory to another.
inline Ceiling measure_gb_per_s(int n) {
  const std::vector<float> values = random_floats(n, 2);
  const DeviceBuffer<float> in(values);
  DeviceBuffer<float> out(n);
  const float ms = median_ms(
      [&] { CHECK_CUDA(cudaMemcpy(out.data(), in.data(), in.bytes(), cudaMemcpyDeviceToDevice)); });
  return {gb_per_s(2.0 * in.bytes(), ms), all_close(out.to_host(), values)};
}
