// rope: one block for each token, with pairs that lie half a head apart.
//
// All heads of a token turn by the same angles, so the block works out each sine and cosine once.
// A thread then loads 8 elements from each half of a head, which makes 8 whole pairs.

#include "bf16.cuh"
#include "shape_rules.cuh"

constexpr int kBlockSize = 256;
constexpr int kMaxPairs = kBlockSize;  // A thread for each angle.

__global__ void rope_kernel(const bf16* in, const int* positions, const float* frequencies,
                            bf16* out, int heads, int pairs) {
  __shared__ Float8 sines[kMaxPairs / kPackSize];
  __shared__ Float8 cosines[kMaxPairs / kPackSize];
  const int token = blockIdx.x;
  const int pair = threadIdx.x;
  if (pair < pairs) {
    // Angles reach many thousands of radians, where __sincosf loses its accuracy.
    sincosf(positions[token] * frequencies[pair], &sines[pair / kPackSize][pair % kPackSize],
            &cosines[pair / kPackSize][pair % kPackSize]);
  }
  __syncthreads();

  const int packs = pairs / kPackSize;  // In each half of a head.
  for (int i = threadIdx.x; i < heads * packs; i += kBlockSize) {
    const size_t head = size_t(token) * heads + i / packs;
    const size_t at = head * 2 * pairs + i % packs * kPackSize;
    const Float8 x = load8(in + at);
    const Float8 y = load8(in + at + pairs);
    const Float8 sine = sines[i % packs];
    const Float8 cosine = cosines[i % packs];

    Float8 turned_x, turned_y;
    for (int j = 0; j < kPackSize; ++j) {
      turned_x[j] = x[j] * cosine[j] - y[j] * sine[j];
      turned_y[j] = x[j] * sine[j] + y[j] * cosine[j];
    }
    store8(out + at, turned_x);
    store8(out + at + pairs, turned_y);
  }
}

void solve(const bf16* in, const int* positions, const float* frequencies, bf16* out, int tokens,
           int heads, int head_dim, cudaStream_t stream) {
  require_multiple("head_dim", head_dim, 2 * kPackSize);
  require_at_most("head_dim", head_dim, 2 * kMaxPairs);
  rope_kernel<<<tokens, kBlockSize, 0, stream>>>(in, positions, frequencies, out, heads,
                                                 head_dim / 2);
  CHECK_CUDA(cudaGetLastError());
}
