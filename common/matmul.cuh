// The plumbing that the matrix products of lecture 10 share. Every matrix is row-major.
#pragma once

#include "shape_rules.cuh"
#include "workbook.cuh"

// Where a tile starts.
struct Corner {
  int row;
  int col;
};

// The part of a matrix from some corner onwards, with enough of its shape to stay inside it.
template <typename T>
struct Window {
  T* corner;
  int stride;  // From one row to the next, in elements.
  int rows;    // How many are left from the corner on: often more than a tile, at an edge fewer.
  int cols;

  __device__ bool has(int row, int col) const { return row < rows && col < cols; }
  __device__ T* at(int row, int col) const { return corner + size_t(row) * stride + col; }
};

// A window on a rows x cols matrix, whose (0, 0) is the matrix's (first_row, first_col).
template <typename T>
__device__ inline Window<T> window(T* matrix, int rows, int cols, int first_row, int first_col) {
  return {matrix + size_t(first_row) * cols + first_col, cols, rows - first_row, cols - first_col};
}

// A block of kThreads fills a tile in shared memory, as in lecture 5, with zeros beyond the edges.
template <int kThreads, int kRows, int kCols>
__device__ inline void load_tile(float (&tile)[kRows][kCols], Window<const float> from) {
  static_assert(kRows * kCols % kThreads == 0, "every thread loads as many elements");
#pragma unroll
  for (int first = 0; first < kRows * kCols; first += kThreads) {
    const int row = (first + threadIdx.x) / kCols;
    const int col = (first + threadIdx.x) % kCols;
    tile[row][col] = from.has(row, col) ? *from.at(row, col) : 0.0f;
  }
}

// Four floats from memory to registers, in one instruction. `memory` is aligned to 16 bytes.
__device__ inline void load4(float* registers, const float* memory) {
  const float4 four = *reinterpret_cast<const float4*>(memory);
  registers[0] = four.x;
  registers[1] = four.y;
  registers[2] = four.z;
  registers[3] = four.w;
}

// And back.
__device__ inline void store4(float* memory, const float* registers) {
  const float4 four = {registers[0], registers[1], registers[2], registers[3]};
  *reinterpret_cast<float4*>(memory) = four;
}

// Every pair of an a and a b, multiplied and added to its sum. Once the loops are unrolled each
// index is a constant, which is what lets the arrays live in registers.
template <int kRows, int kCols>
__device__ inline void add_outer_product(float (&sums)[kRows][kCols], const float (&a)[kRows],
                                         const float (&b)[kCols]) {
#pragma unroll
  for (int row = 0; row < kRows; ++row) {
#pragma unroll
    for (int i = 0; i < kCols; ++i) {
      // Odd rows run backwards, so that each multiply-add shares an operand with the one before it.
      const int col = row % 2 == 0 ? i : kCols - 1 - i;
      sums[row][col] += a[row] * b[col];
    }
  }
}

// Stores a thread's sums as patches of 4 x 4 elements, which start kRowGap and kColGap apart.
template <int kRowGap, int kColGap, int kRows, int kCols>
__device__ inline void store_patches(Window<float> out, const float (&sums)[kRows][kCols]) {
#pragma unroll
  for (int i = 0; i < kRows; ++i) {
#pragma unroll
    for (int j = 0; j < kCols; j += 4) {
      const int row = i / 4 * kRowGap + i % 4;
      const int col = j / 4 * kColGap;
      if (out.has(row, col)) store4(out.at(row, col), &sums[i][j]);
    }
  }
}

// A kernel must ask before it is launched with more than 48 KiB of shared memory.
template <typename Kernel>
void allow_shared_bytes(Kernel* kernel, int bytes) {
  CHECK_CUDA(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
}
