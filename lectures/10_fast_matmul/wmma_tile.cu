// One warp multiplies on the tensor cores, through CUDA's wmma interface: c = a transpose(b), where
// a and b are 16 x k halves and c is 16 x 16 floats.
//
//   nvcc -arch=native -I common lectures/10_fast_matmul/wmma_tile.cu -o wmma_tile && ./wmma_tile
//
// --size N is k, rounded up to a multiple of 16.

#include <cuda_fp16.h>
#include <mma.h>

#include <vector>

#include "buffer.cuh"
#include "check.cuh"
#include "options.cuh"
#include "small_product.cuh"
#include "workbook.cuh"

namespace wmma = nvcuda::wmma;

// A fragment is a small matrix spread over the registers of a warp. Its type says what part it
// plays in a product of 16 x 16 x 16, what it holds, and how it lies in memory.
using FragmentA = wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major>;
using FragmentB = wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::col_major>;
using FragmentC = wmma::fragment<wmma::accumulator, 16, 16, 16, float>;

// There is no threadIdx here. All 32 lanes make every call together, with the same arguments.
__global__ void multiply(const half* a, const half* b, float* c, int k) {
  FragmentC sums;
  wmma::fill_fragment(sums, 0.0f);
  for (int first = 0; first < k; first += 16) {
    FragmentA a_part;
    FragmentB b_part;  // Read by columns, the rows of b give its transpose.
    wmma::load_matrix_sync(a_part, a + first, k);  // k elements from one row to the next.
    wmma::load_matrix_sync(b_part, b + first, k);
    wmma::mma_sync(sums, a_part, b_part, sums);  // sums = a_part b_part + sums
  }
  wmma::store_matrix_sync(c, sums, 16, wmma::mem_row_major);
}

int main(int argc, char** argv) {
  const int k = cdiv(size_option(argc, argv, {64, 64, 1 << 19}), 16) * 16;
  const std::vector<half> host_a = small_integers<half>(16 * k, 1);
  const std::vector<half> host_b = small_integers<half>(16 * k, 2);
  const DeviceBuffer<half> a(host_a), b(host_b);
  DeviceBuffer<float> c(16 * 16);

  multiply<<<1, 32>>>(a.data(), b.data(), c.data(), k);
  CHECK_CUDA(cudaGetLastError());

  printf("%d multiply-adds in %d calls of mma_sync\n", 16 * 16 * k, k / 16);
  printf("each lane holds %d of the 256 sums\n", int(FragmentC::num_elements));
  return verdict(all_close(c.to_host(), product_on_host(host_a, host_b, 16, 16, k)));
}
