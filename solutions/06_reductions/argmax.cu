// argmax: a reduction of (value, index) pairs. One launch finds each block's best, and a second
// launch, of one block, finds the best of those.

#include <climits>

#include "buffer.cuh"
#include "workbook.cuh"

constexpr int kBlockSize = 256;
constexpr int kItemsPerThread = 8;

struct Candidate {
  float value;
  int index;
};

// It loses to any real element.
__device__ Candidate nobody() { return {-INFINITY, INT_MAX}; }

// Ties go to the lower index, so the order in which candidates meet makes no difference.
__device__ Candidate better(Candidate a, Candidate b) {
  if (a.value == b.value) return {a.value, min(a.index, b.index)};
  return a.value > b.value ? a : b;
}

// Every thread of the block must call this.
__device__ Candidate best_in_block(Candidate mine) {
  __shared__ Candidate tile[kBlockSize];
  const int t = threadIdx.x;
  tile[t] = mine;
  __syncthreads();
  for (int half = kBlockSize / 2; half > 0; half /= 2) {
    if (t < half) tile[t] = better(tile[t], tile[t + half]);
    __syncthreads();
  }
  return tile[0];
}

__global__ void find_finalists(const float* values, Candidate* finalists, int n) {
  Candidate best = nobody();
  for (int i = blockIdx.x * kBlockSize + threadIdx.x; i < n; i += gridDim.x * kBlockSize) {
    best = better(best, {values[i], i});
  }
  best = best_in_block(best);
  if (threadIdx.x == 0) finalists[blockIdx.x] = best;
}

__global__ void find_winner(const Candidate* finalists, int* position, int count) {
  Candidate best = nobody();
  for (int i = threadIdx.x; i < count; i += kBlockSize) best = better(best, finalists[i]);
  best = best_in_block(best);
  if (threadIdx.x == 0) *position = best.index;
}

void solve(const float* values, int* position, int n) {
  const int blocks = cdiv(n, kBlockSize * kItemsPerThread);
  DeviceBuffer<Candidate> finalists(blocks);
  find_finalists<<<blocks, kBlockSize>>>(values, finalists.data(), n);
  find_winner<<<1, kBlockSize>>>(finalists.data(), position, blocks);
  CHECK_CUDA(cudaGetLastError());
}
