// split_by_bit: one scan counts the ones before each key, and so the zeros too.

#include "buffer.cuh"
#include "workbook.cuh"

constexpr int kThreads = 256;

// Given: turns values into their running totals, in place. Launch it as <<<1, 32>>>. One warp is
// slow but short to write; any of the lecture's whole-array scans could take its place.
__global__ void scan_in_place(int* values, int n) {
  const int lane = threadIdx.x;
  int before = 0;
  for (int start = 0; start < n; start += 32) {
    const int i = start + lane;
    int total = i < n ? values[i] : 0;
    for (int reach = 1; reach < 32; reach *= 2) {
      const int from_left = __shfl_up_sync(0xffffffff, total, reach);
      if (lane >= reach) total += from_left;
    }
    if (i < n) values[i] = before + total;
    before += __shfl_sync(0xffffffff, total, 31);
  }
}

__global__ void mark_ones(const unsigned* keys, int* marks, int bit, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) marks[i] = (keys[i] >> bit) & 1;
}

__global__ void scatter(const unsigned* keys, const int* totals, unsigned* out, int bit, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const unsigned key = keys[i];
  const int is_one = (key >> bit) & 1;
  const int ones_before = totals[i] - is_one;
  const int zeros_before = i - ones_before;
  const int all_zeros = n - totals[n - 1];
  out[is_one ? all_zeros + ones_before : zeros_before] = key;
}

void solve(const unsigned* keys, unsigned* out, int bit, int n) {
  DeviceBuffer<int> marks(n);
  mark_ones<<<cdiv(n, kThreads), kThreads>>>(keys, marks.data(), bit, n);
  scan_in_place<<<1, 32>>>(marks.data(), n);
  scatter<<<cdiv(n, kThreads), kThreads>>>(keys, marks.data(), out, bit, n);
  CHECK_CUDA(cudaGetLastError());
}
