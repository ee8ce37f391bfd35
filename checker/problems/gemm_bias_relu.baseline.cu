#include <cublas_v2.h>

#include "bf16.cuh"
#include "problems/kit/gemm_baseline.cuh"

__global__ void bias_relu_pass(bf16* c, const float* bias, int n) {
  const int col = (blockIdx.y * blockDim.x + threadIdx.x) * kPackSize;
  if (col >= n) return;
  bf16* eight = c + size_t(blockIdx.x) * n + col;
  Float8 values = load8(eight);
  const float4 low = *reinterpret_cast<const float4*>(bias + col);
  const float4 high = *reinterpret_cast<const float4*>(bias + col + 4);
  const Float8 offsets = {{low.x, low.y, low.z, low.w, high.x, high.y, high.z, high.w}};
  for (int i = 0; i < kPackSize; ++i) values[i] = fmaxf(values[i] + offsets[i], 0.0f);
  store8(eight, values);
}

// The layer as it is done without fusion: the library's product, and then a pass over c.
void baseline(const bf16* a, const bf16* b, const float* bias, bf16* c, int m, int n, int k,
              cudaStream_t stream) {
  constexpr int kThreads = 256;
  cublas_a_bt(a, b, CUDA_R_16BF, c, CUDA_R_16BF, m, n, k, stream);
  bias_relu_pass<<<dim3(m, cdiv(n, kThreads * kPackSize)), kThreads, 0, stream>>>(c, bias, n);
}
