// A tiled matmul of SIZE^3: mostly reads of shared memory, between barriers.

#include <cstdlib>
#include <initializer_list>

constexpr int kTile = 16;

__global__ void matmul(const float* a, const float* b, float* c, int n) {
  __shared__ float tile_a[kTile][kTile];
  __shared__ float tile_b[kTile][kTile];
  const int x = threadIdx.x, y = threadIdx.y;
  const int row = blockIdx.y * kTile + y, col = blockIdx.x * kTile + x;
  float sum = 0;
  for (int base = 0; base < n; base += kTile) {
    tile_a[y][x] = a[row * n + base + x];
    tile_b[y][x] = b[(base + y) * n + col];
    __syncthreads();
    for (int k = 0; k < kTile; ++k) sum += tile_a[y][k] * tile_b[k][x];
    __syncthreads();
  }
  c[row * n + col] = sum;
}

int main(int, char** argv) {
  const int n = std::atoi(argv[1]);
  float *a, *b, *c;
  for (float** matrix : {&a, &b, &c}) {
    cudaMalloc(matrix, sizeof(float) * n * n);
    cudaMemset(*matrix, 0, sizeof(float) * n * n);
  }
  matmul<<<dim3(n / kTile, n / kTile), dim3(kTile, kTile)>>>(a, b, c, n);
  return cudaDeviceReset();
}
