// The bridge between two compilers. nvcc compiles the kernels and sees nothing of PyTorch. The C++
// compiler takes on PyTorch's long headers, and sees the kernels only as these functions.
#pragma once

#include <cuda_runtime_api.h>

struct Kernels {
  using In = const float*;
  using Out = float*;
  using Stream = cudaStream_t;

  void (*saxpy)(float a, In x, Out y, int n, Stream);
  void (*add_bias)(In in, In bias, Out out, int rows, int cols, Stream);
  void (*column_sums)(In in, Out sums, int rows, int cols, Stream);
  void (*row_sums)(In in, Out sums, int rows, int cols, Stream);
  void (*row_sums_backward)(In d_sums, Out d_in, int rows, int cols, Stream);
  void (*matmul)(In a, In b, Out c, int m, int n, int k, Stream);
  void (*matmul_backward)(In a, In b, In d_c, Out d_a, Out d_b, int m, int n, int k, Stream);
  void (*softmax)(In in, Out out, int rows, int cols, Stream);
  void (*softmax_backward)(In out, In d_out, Out d_in, int rows, int cols, Stream);
  void (*norm)(In x, In residual, In weight, Out sum, Out out, Out scales, int rows, int cols,
               float epsilon, Stream);
  void (*norm_backward)(In sum, In scales, In weight, In d_sum, In d_out, Out d_x, Out d_weight,
                        int rows, int cols, Stream);
};

extern const Kernels kKernels;
