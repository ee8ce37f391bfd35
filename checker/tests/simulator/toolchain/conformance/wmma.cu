// Every shape, layout and type of wmma that the simulator has.
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <mma.h>

#include "conformance.cuh"

namespace wmma = nvcuda::wmma;

constexpr int kStride = 40;  // Wider than any tile, and unlike each of their sides.
constexpr int kElements = 32 * kStride;

// Small whole numbers, so that every sum is exact in every type.
template <typename T>
__device__ void fill(T* matrix, int seed) {
  for (int i = threadIdx.x; i < kElements; i += 32)
    matrix[i] = T(float((i * i + seed * i) % 11 - 5));
}

template <int M, int N, int K, typename In, typename Stored, typename Out, typename LayoutA,
          typename LayoutB>
__global__ void product(wmma::layout_t in, wmma::layout_t out) {
  __shared__ __align__(32) Stored a[kElements];
  __shared__ __align__(32) Stored b[kElements];
  __shared__ __align__(32) Out c[kElements];
  fill(a, 1);
  fill(b, 4);
  fill(c, 7);
  __syncwarp();

  wmma::fragment<wmma::matrix_a, M, N, K, In, LayoutA> a_part;
  wmma::fragment<wmma::matrix_b, M, N, K, In, LayoutB> b_part;
  wmma::fragment<wmma::accumulator, M, N, K, Out> sums, ones;
  wmma::load_matrix_sync(a_part, a, kStride);
  wmma::load_matrix_sync(b_part, b, kStride);
  wmma::load_matrix_sync(sums, c, kStride, in);
  wmma::mma_sync(sums, a_part, b_part, sums);
  wmma::fill_fragment(ones, Out(1.0f));
  for (int i = 0; i < sums.num_elements; ++i) sums.x[i] += ones.x[i];
  __syncwarp();
  wmma::store_matrix_sync(c, sums, kStride, out);
  __syncwarp();

  if (threadIdx.x != 0) return;
  Digest digest;
  for (const Out value : c) digest.add(float(value));
  printf("%d x %d x %d: ", M, N, K);
  digest.print("c");
}

template <int M, int N, int K, typename In, typename Out, typename Stored = In>
void every_layout() {
  using Rows = wmma::row_major;
  using Cols = wmma::col_major;
  product<M, N, K, In, Stored, Out, Rows, Rows>
      <<<1, 32>>>(wmma::mem_row_major, wmma::mem_row_major);
  product<M, N, K, In, Stored, Out, Rows, Cols>
      <<<1, 32>>>(wmma::mem_col_major, wmma::mem_row_major);
  product<M, N, K, In, Stored, Out, Cols, Rows>
      <<<1, 32>>>(wmma::mem_row_major, wmma::mem_col_major);
  product<M, N, K, In, Stored, Out, Cols, Cols>
      <<<1, 32>>>(wmma::mem_col_major, wmma::mem_col_major);
}

int main() {
  every_layout<16, 16, 16, half, float>();
  every_layout<32, 8, 16, half, half>();
  every_layout<8, 32, 16, __nv_bfloat16, float>();
  every_layout<16, 16, 8, wmma::precision::tf32, float, float>();
  return finish();
}
