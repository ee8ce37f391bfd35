// What the scan programs share on the host: their input, and the loop that they must agree with.
#pragma once

#include <algorithm>
#include <vector>

#include "check.cuh"

// The digits 0 to 9 are small enough that this many of them add up to less than INT_MAX.
constexpr int kMostDigits = 200'000'000;

inline std::vector<int> random_digits(int count) {
  const std::vector<float> values = random_floats(count, 1, 0.0f, 9.99f);
  return {values.begin(), values.end()};
}

// Element i of the result is in[0] + ... + in[i], starting afresh every `stretch` elements.
inline std::vector<int> running_totals(const std::vector<int>& in, size_t stretch) {
  std::vector<int> out(in.size());
  for (size_t start = 0; start < in.size(); start += stretch) {
    const size_t end = std::min(start + stretch, in.size());
    int total = 0;
    for (size_t i = start; i < end; ++i) out[i] = total += in[i];
  }
  return out;
}

inline void print_start(const char* name, const std::vector<int>& values) {
  std::printf("%-4s", name);
  for (size_t i = 0; i < values.size() && i < 12; ++i) std::printf("%4d", values[i]);
  std::puts(values.size() > 12 ? " ..." : "");
}
