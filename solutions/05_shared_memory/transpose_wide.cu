// transpose_wide: the tiled transpose, with larger tiles and 16-byte loads and stores.

#include "quad.cuh"
#include "workbook.cuh"

// A row of the tile is 256 unbroken bytes of memory, on the way in and on the way out. Memory
// serves those faster than the 128 bytes of a tile of 32.
constexpr int kTileSize = 64;

// A thread moves one quad in each step, so 16 lanes take a row of the tile, and two steps take all.
constexpr int kQuadsAcross = kTileSize / 4;
constexpr int kRowsPerStep = 32;

template <bool kAligned>
__global__ void transpose_kernel(const float* __restrict__ in, float* __restrict__ out, int rows,
                                 int cols) {
  // Even with padding, lanes 8 apart share a bank. Warps of 8 quads by 4 rows would avoid that, but
  // they split the 256-byte runs, which costs more.
  __shared__ float tile[kTileSize][kTileSize + 1];

  // Tiles are numbered down the input, and so along the output. Blocks that run together then
  // write whole rows rather than read them, which measures a few percent faster.
  const int tiles_down = cdiv(rows, kTileSize);
  const int top = blockIdx.x % tiles_down * kTileSize;
  const int left = blockIdx.x / tiles_down * kTileSize;
  const int x = 4 * threadIdx.x;

  for (int step = 0; step < kTileSize; step += kRowsPerStep) {
    const int y = step + threadIdx.y;
    const float4 quad = load_quad<kAligned>(in, rows, cols, top + y, left + x);
    // The padding leaves the tile's rows misaligned for a float4, so the floats go in one by one.
    tile[y][x] = quad.x;
    tile[y][x + 1] = quad.y;
    tile[y][x + 2] = quad.z;
    tile[y][x + 3] = quad.w;
  }
  __syncthreads();

  for (int step = 0; step < kTileSize; step += kRowsPerStep) {
    const int y = step + threadIdx.y;
    const float4 quad = make_float4(tile[x][y], tile[x + 1][y], tile[x + 2][y], tile[x + 3][y]);
    store_quad<kAligned>(out, cols, rows, left + y, top + x, quad);
  }
}

void solve(const float* in, float* out, int rows, int cols, cudaStream_t stream) {
  const int tiles = cdiv(rows, kTileSize) * cdiv(cols, kTileSize);
  const dim3 block(kQuadsAcross, kRowsPerStep);
  if (rows % 4 == 0 && cols % 4 == 0) {
    transpose_kernel<true><<<tiles, block, 0, stream>>>(in, out, rows, cols);
  } else {
    transpose_kernel<false><<<tiles, block, 0, stream>>>(in, out, rows, cols);
  }
  CHECK_CUDA(cudaGetLastError());
}
