// fix_float4: single floats up to the first multiple of 16 bytes, then float4s, then single floats.

#include <algorithm>

#include "workbook.cuh"

constexpr int kBlockSize = 256;

__global__ void amplify(float* part, float gain, int head, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const int quads = (count - head) / 4;
  const int tail = (count - head) % 4;

  if (i < head) part[i] *= gain;
  auto* body = reinterpret_cast<float4*>(part + head);
  if (i < quads) {
    const float4 old = body[i];
    body[i] = make_float4(old.x * gain, old.y * gain, old.z * gain, old.w * gain);
  }
  if (i < tail) part[head + 4 * quads + i] *= gain;
}

void solve(float* samples, float gain, int first, int count) {
  const int to_boundary = (4 - first % 4) % 4;
  const int head = std::min(to_boundary, count);  // A short part can end before the boundary.
  amplify<<<cdiv(count, 4 * kBlockSize), kBlockSize>>>(samples + first, gain, head, count);
  CHECK_CUDA(cudaGetLastError());
}
