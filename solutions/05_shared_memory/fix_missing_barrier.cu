// fix_missing_barrier: shared memory that is used again needs a barrier after the reads too.

#include "workbook.cuh"

constexpr int kCells = 256;

__global__ void evolve(int* cells, int steps) {
  __shared__ int ring[kCells];
  const int t = threadIdx.x;
  const int left = (t + kCells - 1) % kCells;
  const int right = (t + 1) % kCells;

  int mine = cells[blockIdx.x * kCells + t];
  for (int step = 0; step < steps; ++step) {
    ring[t] = mine;
    __syncthreads();  // All have written.
    mine = ring[left] ^ ring[right];
    __syncthreads();  // All have read.
  }
  cells[blockIdx.x * kCells + t] = mine;
}

void solve(int* cells, int rings, int steps) {
  evolve<<<rings, kCells>>>(cells, steps);
  CHECK_CUDA(cudaGetLastError());
}
