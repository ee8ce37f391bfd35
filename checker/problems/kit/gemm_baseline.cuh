// cuBLAS on row-major matrices, for the baselines of the matrix products.
#pragma once

#include <cublas_v2.h>

#include "workbook.cuh"

inline void check_cublas(cublasStatus_t status) {
  if (status == CUBLAS_STATUS_SUCCESS) return;
  std::fprintf(stderr, "cuBLAS: %s\n", cublasGetStatusString(status));
  std::exit(kExitFailed);
}

inline cublasHandle_t cublas_in(cudaStream_t stream) {
  static cublasHandle_t handle = nullptr;
  if (handle == nullptr) check_cublas(cublasCreate(&handle));
  check_cublas(cublasSetStream(handle, stream));
  return handle;
}

// c = a transpose(b), with float32 sums. cuBLAS reads by columns, so it is asked for the transpose.
inline void cublas_a_bt(const void* a, const void* b, cudaDataType inputs, void* c,
                        cudaDataType output, int m, int n, int k, cudaStream_t stream) {
  const float one = 1;
  const float zero = 0;
  check_cublas(cublasGemmEx(cublas_in(stream), CUBLAS_OP_T, CUBLAS_OP_N, n, m, k, &one, b, inputs,
                            k, a, inputs, k, &zero, c, output, n, CUBLAS_COMPUTE_32F,
                            CUBLAS_GEMM_DEFAULT));
}
