// nbody_shuffle: each lane takes every 32nd body, and shuffles add up the lanes.

#include "workbook.cuh"

constexpr int kThreads = 128;
constexpr float kSoftening = 1.0f / 64;

// Returns `sum` with the pull of `other` on `self` added to it. A body's w is its mass.
__device__ float3 add_pull(float3 sum, float4 self, float4 other) {
  const float dx = other.x - self.x;
  const float dy = other.y - self.y;
  const float dz = other.z - self.z;
  const float r2 = fmaf(dx, dx, fmaf(dy, dy, fmaf(dz, dz, kSoftening)));
  const float inverse = rsqrtf(r2);
  const float scale = other.w * inverse * inverse * inverse;
  return make_float3(sum.x + scale * dx, sum.y + scale * dy, sum.z + scale * dz);
}

// The whole sum ends up in lane 0.
__device__ float warp_sum(float value) {
  for (int reach = 16; reach > 0; reach /= 2) value += __shfl_down_sync(0xffffffff, value, reach);
  return value;
}

__global__ void nbody_kernel(const float4* bodies, float3* accelerations, int n, int wanted) {
  const int i = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
  const int lane = threadIdx.x % 32;
  if (i >= wanted) return;

  const float4 self = bodies[i];
  float3 sum = make_float3(0, 0, 0);
  for (int j = lane; j < n; j += 32) sum = add_pull(sum, self, bodies[j]);

  sum = make_float3(warp_sum(sum.x), warp_sum(sum.y), warp_sum(sum.z));
  if (lane == 0) accelerations[i] = sum;
}

void solve(const float4* bodies, float3* accelerations, int n, int wanted) {
  nbody_kernel<<<cdiv(wanted, kThreads / 32), kThreads>>>(bodies, accelerations, n, wanted);
  CHECK_CUDA(cudaGetLastError());
}
