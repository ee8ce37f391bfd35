// predict_sectors: count the sectors of one warp's requests, and multiply by the warps.

#include "workbook.cuh"

constexpr int kBlockSize = 256;

struct Reading {
  float temperature;
  float humidity;
};

__global__ void correct(const Reading* readings, const float* gains, const float* drift,
                        const float* baseline, float* table, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  float value = readings[i].temperature;  // 8 bytes apart: 8 sectors.
  value *= gains[blockIdx.x];             // One address for the whole warp: 1.
  value -= drift[i + 1];                  // 128 bytes that start inside a sector: 5.
  value -= baseline[n - 1 - i];           // Backwards, but 128 aligned bytes all the same: 4.
  table[3 * i] = value;                   // 12 bytes apart: 12.
}

int sectors_loaded(int n) { return n / 32 * (8 + 1 + 5 + 4); }

int sectors_stored(int n) { return n / 32 * 12; }

void solve(const Reading* readings, const float* gains, const float* drift, const float* baseline,
           float* table, int n, int* loaded, int* stored) {
  *loaded = sectors_loaded(n);
  *stored = sectors_stored(n);
  correct<<<n / kBlockSize, kBlockSize>>>(readings, gains, drift, baseline, table, n);
  CHECK_CUDA(cudaGetLastError());
}
