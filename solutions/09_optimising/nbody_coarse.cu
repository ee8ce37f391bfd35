// nbody_coarse: each thread has four bodies, and uses each load four times.

#include "workbook.cuh"

constexpr int kThreads = 128;
constexpr float kSoftening = 1.0f / 64;
constexpr int kBodies = 4;  // For each thread.

// Returns `sum` with the pull of `other` on `self` added to it. A body's w is its mass.
__device__ float3 add_pull(float3 sum, float4 self, float4 other) {
  const float dx = other.x - self.x;
  const float dy = other.y - self.y;
  const float dz = other.z - self.z;
  const float r2 = dx * dx + dy * dy + dz * dz + kSoftening;
  const float inverse = rsqrtf(r2);
  const float scale = other.w * inverse * inverse * inverse;
  return make_float3(sum.x + scale * dx, sum.y + scale * dy, sum.z + scale * dz);
}

// Past the end there are bodies of no mass, which pull on nothing.
__device__ float4 body_or_nothing(const float4* bodies, int i, int n) {
  return i < n ? bodies[i] : make_float4(0, 0, 0, 0);
}

__global__ void nbody_kernel(const float4* bodies, float3* accelerations, int n) {
  __shared__ float4 tile[kThreads];
  const int first = blockIdx.x * kThreads * kBodies + threadIdx.x;
  float4 self[kBodies];
  for (int b = 0; b < kBodies; ++b) self[b] = body_or_nothing(bodies, first + b * kThreads, n);

  float3 sum[kBodies] = {};
  for (int start = 0; start < n; start += kThreads) {
    tile[threadIdx.x] = body_or_nothing(bodies, start + threadIdx.x, n);
    __syncthreads();  // The tile is full.
    for (const float4 other : tile) {
      for (int b = 0; b < kBodies; ++b) sum[b] = add_pull(sum[b], self[b], other);
    }
    __syncthreads();  // The tile is finished with.
  }

  for (int b = 0; b < kBodies; ++b) {
    const int i = first + b * kThreads;
    if (i < n) accelerations[i] = sum[b];
  }
}

void solve(const float4* bodies, float3* accelerations, int n) {
  nbody_kernel<<<cdiv(n, kThreads * kBodies), kThreads>>>(bodies, accelerations, n);
  CHECK_CUDA(cudaGetLastError());
}
