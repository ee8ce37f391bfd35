#include <cublas_v2.h>

#include "problems/kit/gemm_baseline.cuh"

void baseline(const half* a, const half* b, float* c, int m, int n, int k, cudaStream_t stream) {
  cublas_a_bt(a, b, CUDA_R_16F, c, CUDA_R_32F, m, n, k, stream);
}
