// What the tensor cores do, for mma.h and for the wrappers of ldmatrix and mma.sync.
//
// A warp holds a matrix as 8 x 8 blocks, counted down and then across. In each block, lane l has
// two neighbours in row l / 4, starting at column l % 4 * 2. That is the layout of mma.sync.
// Of a matrix that is only 4 wide, it has column l % 4.
#pragma once

#include <cstddef>
#include <cstdint>

namespace sim {

// Where the program asked for an operation, to be named if it broke that operation's rules.
struct CallSite {
  const char* file;
  int line;

  static constexpr CallSite here(const char* file = __builtin_FILE(), int line = __builtin_LINE()) {
    return {file, line};
  }
};

struct ProductShape {
  int m;
  int n;
  int k;
};

// sums (m x n) += a (m x k) times the transpose of b (n x k). Each lane passes its own elements.
void warp_multiply(const char* operation, ProductShape shape, const float* a, const float* b,
                   float* sums, CallSite site);
void warp_multiply(const char* operation, ProductShape shape, const double* a, const double* b,
                   double* sums, CallSite site);

// What two integers add to a sum. The first two have the values of wmma's bmmaBitOp.
enum class Terms { kDifferentBits = 1, kCommonBits = 2, kProducts, kNibbles, kSignedNibbles };
void warp_multiply(const char* operation, ProductShape shape, const int* a, const int* b, int* sums,
                   CallSite site, Terms terms, bool saturate);

// mma.sync.m16n8k16, on six registers of two bfloat16 each: four of a, then two of b.
void warp_multiply_bf16(const std::uint32_t* pairs, float* sums, CallSite site);

// A matrix in memory. A line is a row, or a column if `by_columns`.
struct MatrixLayout {
  int rows;
  int cols;
  std::size_t element_bytes;
  std::size_t line_stride;  // In elements.
  bool by_columns;
};

// Moves this lane's elements of the matrix.
void load_fragment(void* elements, const void* matrix, const MatrixLayout& layout, CallSite site);
void store_fragment(void* matrix, const void* elements, const MatrixLayout& layout, CallSite site);

// ldmatrix.x4: lane l names row l % 8 of block l / 8, and receives its pair from each of the four.
void load_four_blocks(std::uint32_t* pairs, const void* row, CallSite site);

}  // namespace sim
