// fix_lost_update: every update of a balance is atomic.

#include "workbook.cuh"

constexpr int kBlockSize = 256;

__global__ void pay(const int* payers, const int* payees, const int* amounts, int* balances,
                    int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const int amount = amounts[i];
  atomicSub(&balances[payers[i]], amount);
  atomicAdd(&balances[payees[i]], amount);
}

void solve(const int* payers, const int* payees, const int* amounts, int* balances, int n) {
  pay<<<cdiv(n, kBlockSize), kBlockSize>>>(payers, payees, amounts, balances, n);
  CHECK_CUDA(cudaGetLastError());
}
