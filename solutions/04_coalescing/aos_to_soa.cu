// aos_to_soa: each thread fetches its whole body with one 16-byte load.

#include "workbook.cuh"

constexpr int kBlockSize = 256;

// Without alignas the compiler could count on multiples of 4 only, and would load field by field.
struct alignas(16) Body {
  float x, y, z, mass;
};

__global__ void split_bodies(const Body* bodies, float* x, float* y, float* z, float* mass, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const Body body = bodies[i];
  x[i] = body.x;
  y[i] = body.y;
  z[i] = body.z;
  mass[i] = body.mass;
}

void solve(const Body* bodies, float* x, float* y, float* z, float* mass, int n) {
  split_bodies<<<cdiv(n, kBlockSize), kBlockSize>>>(bodies, x, y, z, mass, n);
  CHECK_CUDA(cudaGetLastError());
}
