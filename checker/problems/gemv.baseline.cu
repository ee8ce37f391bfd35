// cuBLAS has no gemv for one bf16 matrix. It is asked, as PyTorch asks it, for a product with one
// column, and picks a kernel for that shape.

#include <cublas_v2.h>
#include <cuda_bf16.h>

#include "workbook.cuh"

static void check(cublasStatus_t status) {
  if (status == CUBLAS_STATUS_SUCCESS) return;
  std::fprintf(stderr, "cuBLAS: %s\n", cublasGetStatusString(status));
  std::exit(kExitFailed);
}

void baseline(const __nv_bfloat16* matrix, const __nv_bfloat16* x, __nv_bfloat16* y, int rows,
              int cols, cudaStream_t stream) {
  static cublasHandle_t handle = nullptr;
  if (handle == nullptr) check(cublasCreate(&handle));
  check(cublasSetStream(handle, stream));

  // To cuBLAS, which is column-major, the matrix looks transposed.
  const float one = 1, zero = 0;
  check(cublasGemmEx(handle, CUBLAS_OP_T, CUBLAS_OP_N, rows, 1, cols, &one, matrix, CUDA_R_16BF,
                     cols, x, CUDA_R_16BF, cols, &zero, y, CUDA_R_16BF, rows, CUBLAS_COMPUTE_32F,
                     CUBLAS_GEMM_DEFAULT));
}
