#include <cublas_v2.h>

#include "problems/kit/gemm_baseline.cuh"

// cuBLAS reads by columns, so it is asked for transpose(c) = transpose(b) transpose(a). It uses
// TF32 only when told to.
void baseline(const float* a, const float* b, float* c, int m, int n, int k, cudaStream_t stream) {
  const float one = 1;
  const float zero = 0;
  check_cublas(cublasSgemm(cublas_in(stream), CUBLAS_OP_N, CUBLAS_OP_N, n, m, k, &one, b, n, a, k,
                           &zero, c, n));
}
