#include <cublas_v2.h>

#include "problems/kit/gemm_baseline.cuh"

void baseline(const __nv_bfloat16* a, const __nv_bfloat16* b, __nv_bfloat16* c, int m, int n, int k,
              cudaStream_t stream) {
  cublas_a_bt(a, b, CUDA_R_16BF, c, CUDA_R_16BF, m, n, k, stream);
}
