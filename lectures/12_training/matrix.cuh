// Matrices of doubles on the CPU, for the twin.
#pragma once

#include <vector>

struct Matrix {
  int rows = 0;
  int cols = 0;
  std::vector<double> values;

  Matrix() = default;
  Matrix(int rows, int cols) : rows(rows), cols(cols), values(rows * cols) {}
  Matrix(int rows, int cols, const std::vector<float>& floats)
      : rows(rows), cols(cols), values(floats.begin(), floats.end()) {}

  double* operator[](int row) { return &values[row * cols]; }
  const double* operator[](int row) const { return &values[row * cols]; }
};

// The matrix whose elements are element(row, col).
template <typename Element>
Matrix tabulate(int rows, int cols, Element element) {
  Matrix result(rows, cols);
  double* next = result[0];
  for (int row = 0; row < rows; ++row) {
    for (int col = 0; col < cols; ++col) *next++ = element(row, col);
  }
  return result;
}

inline double dot(const double* a, const double* b, int length) {
  double sum = 0;
  for (int i = 0; i < length; ++i) sum += a[i] * b[i];
  return sum;
}

inline Matrix transposed(const Matrix& a) {
  return tabulate(a.cols, a.rows, [&](int row, int col) { return a[col][row]; });
}

inline Matrix operator*(const Matrix& a, const Matrix& b) {
  const Matrix columns = transposed(b);
  return tabulate(a.rows, b.cols,
                  [&](int row, int col) { return dot(a[row], columns[col], a.cols); });
}

// A b of one row is added to every row.
inline Matrix operator+(const Matrix& a, const Matrix& b) {
  return tabulate(a.rows, a.cols,
                  [&](int row, int col) { return a[row][col] + b[row % b.rows][col]; });
}
