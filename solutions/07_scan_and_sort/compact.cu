// compact: mark what is kept, scan the marks, and scatter by the totals.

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

__global__ void mark(const float* in, int* marks, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) marks[i] = in[i] > 0;
}

__global__ void scatter(const float* in, const int* totals, float* out, int* count, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  // The total counts this element too, and places start from 0.
  const float value = in[i];
  if (value > 0) out[totals[i] - 1] = value;
  if (i == n - 1) *count = totals[i];
}

void solve(const float* in, float* out, int* count, int n) {
  DeviceBuffer<int> marks(n);
  mark<<<cdiv(n, kThreads), kThreads>>>(in, marks.data(), n);
  scan_in_place<<<1, 32>>>(marks.data(), n);
  scatter<<<cdiv(n, kThreads), kThreads>>>(in, marks.data(), out, count, n);
  CHECK_CUDA(cudaGetLastError());
}
