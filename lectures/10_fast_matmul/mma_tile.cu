// One warp multiplies with ldmatrix and mma.sync, and so must know which lane holds which element:
// c = a transpose(b), where a is 16 x k and b is 8 x k, in bf16, and c is 16 x 8 floats.
//
//   nvcc -arch=sm_80 -I common lectures/10_fast_matmul/mma_tile.cu -o mma_tile && ./mma_tile
//
// --size N is k, rounded up to a multiple of 16.

#include <cuda_bf16.h>

#include <vector>

#include "architecture.cuh"
#include "buffer.cuh"
#include "check.cuh"
#include "options.cuh"
#include "ptx/mma_sync.cuh"
#include "small_product.cuh"
#include "workbook.cuh"

using bf16 = __nv_bfloat16;

__global__ void multiply(const bf16* a, const bf16* b, float* c, int k) {
  __shared__ __align__(16) bf16 tile[16][16];
  const int lane = threadIdx.x;
  const int row = lane / 4;  // This lane's pair in any 8 x 8 block.
  const int col = lane % 4 * 2;

  float sums[4] = {};
  for (int first = 0; first < k; first += 16) {
    // b by hand: a pair from its left block and a pair from its right one.
    const auto b_left = *reinterpret_cast<const uint32_t*>(&b[row * k + first + col]);
    const auto b_right = *reinterpret_cast<const uint32_t*>(&b[row * k + first + col + 8]);

    // a would take four such loads. From shared memory, ldmatrix does them in one. A lane passes
    // the start of one row of one block, which is not what it gets back.
    for (int i = lane; i < 256; i += 32) tile[i / 16][i % 16] = a[i / 16 * k + first + i % 16];
    __syncwarp();
    const Fragment a_part = ldmatrix(&tile[lane % 16][lane / 16 * 8]);
    __syncwarp();

    mma_16x8x16(sums, a_part, b_left, b_right);
  }
  c[row * 8 + col] = sums[0];  // The upper block.
  c[row * 8 + col + 1] = sums[1];
  c[(row + 8) * 8 + col] = sums[2];  // The lower block.
  c[(row + 8) * 8 + col + 1] = sums[3];
}

// Numbers the elements of a tile from 0 to 255, and lets each lane say which ones it was given.
__global__ void find_holders(int* holders) {
  __shared__ __align__(16) uint16_t tile[16][16];
  const int lane = threadIdx.x;
  for (int i = lane; i < 256; i += 32) tile[i / 16][i % 16] = i;
  __syncwarp();
  const Fragment mine = ldmatrix(reinterpret_cast<const bf16*>(&tile[lane % 16][lane / 16 * 8]));
  for (const uint32_t pair : mine.pairs) {
    holders[pair & 0xffff] = lane;
    holders[pair >> 16] = lane;
  }
}

void print_holders() {
  DeviceBuffer<int> holders(256);
  find_holders<<<1, 32>>>(holders.data());
  CHECK_CUDA(cudaGetLastError());
  const std::vector<int> lanes = holders.to_host();
  puts("The lane that holds each element of a 16 x 16 fragment:");
  for (int i = 0; i < 256; ++i) {
    if (i == 128) puts("");
    printf(i % 16 == 8 ? "%6d" : "%3d", lanes[i]);
    if (i % 16 == 15) puts("");
  }
}

int main(int argc, char** argv) {
  const int k = cdiv(size_option(argc, argv, {64, 64, 1 << 19}), 16) * 16;
  require_architecture(80);
  print_holders();

  const std::vector<bf16> host_a = small_integers<bf16>(16 * k, 1);
  const std::vector<bf16> host_b = small_integers<bf16>(8 * k, 2);
  const DeviceBuffer<bf16> a(host_a), b(host_b);
  DeviceBuffer<float> c(16 * 8);
  multiply<<<1, 32>>>(a.data(), b.data(), c.data(), k);
  CHECK_CUDA(cudaGetLastError());
  return verdict(all_close(c.to_host(), product_on_host(host_a, host_b, 16, 8, k)));
}
