// cuBLAS transposes with geam, which computes alpha·op(A) + beta·op(B) in column-major order.

#include <cublas_v2.h>

#include "workbook.cuh"

static void check(cublasStatus_t status) {
  if (status == CUBLAS_STATUS_SUCCESS) return;
  std::fprintf(stderr, "cuBLAS: %s\n", cublasGetStatusString(status));
  std::exit(kExitFailed);
}

void baseline(const float* in, float* out, int rows, int cols, cudaStream_t stream) {
  static cublasHandle_t handle = nullptr;
  if (handle == nullptr) {
    check(cublasCreate(&handle));
    check(cublasSetStream(handle, stream));
  }
  const float one = 1.0f;
  const float zero = 0.0f;
  check(cublasSgeam(handle, CUBLAS_OP_T, CUBLAS_OP_N, rows, cols, &one, in, cols, &zero, out, rows,
                    out, rows));
}
