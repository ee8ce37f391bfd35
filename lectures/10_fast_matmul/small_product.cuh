// Inputs and the right answer for the three programs that multiply one tile on the tensor cores.
#pragma once

#include <cmath>
#include <vector>

#include "check.cuh"

// Whole numbers from -4 to 4. Their products and sums are exact, so the check needs no tolerance.
template <typename T>
std::vector<T> small_integers(int count, int seed) {
  std::vector<T> values;
  values.reserve(count);
  for (const float x : random_floats(count, seed, -4, 4)) values.push_back(T(std::round(x)));
  return values;
}

// a transpose(b), for a of m x k and b of n x k: element (row, col) is a row of a times a row of b.
template <typename T>
std::vector<float> product_on_host(const std::vector<T>& a, const std::vector<T>& b, int m, int n,
                                   int k) {
  std::vector<float> c(m * n);
  for (int row = 0; row < m; ++row) {
    for (int col = 0; col < n; ++col) {
      for (int i = 0; i < k; ++i) c[row * n + col] += float(a[row * k + i]) * float(b[col * k + i]);
    }
  }
  return c;
}
