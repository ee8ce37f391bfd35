// residual_rmsnorm: a group of threads for each row, and 16 or 32 elements for each thread.
//
// The row stays in the group's registers while the group adds up its squares, so every byte
// crosses the memory bus once. softmax_wide explains the clusters, which only a few long rows use.
//
// launch_early and its wait are for lecture 13. Here, read them as an ordinary launch.

#include "bf16.cuh"
#include "cluster_launch.cuh"
#include "dependent_launch.cuh"
#include "row_sum.cuh"
#include "shape_rules.cuh"

constexpr int kMaxCols = 16384;
constexpr int kClusteredBlockSize = 128;

template <int kPacks, bool kClustered = false>
__global__ void __launch_bounds__(kClustered ? kClusteredBlockSize : kMaxCols / kPackSize / kPacks)
    residual_rmsnorm_kernel(const bf16* x, const bf16* residual, const bf16* weight, bf16* sum,
                            bf16* out, int rows, int cols, float epsilon) {
  __shared__ RowSum<kClustered> row_sum;
  row_sum.open();
  wait_in_chain();
  const size_t start = size_t(row_of_group()) * cols;
  const auto column = [](int p) {
    return int((kClustered ? blockIdx.y : p) * blockDim.x + threadIdx.x) * kPackSize;
  };
  // A spare thread may not leave: it is needed in the sum, to which it brings a zero.
  const int end = row_of_group() < rows ? cols : 0;

  // The weights are loaded now too, so that a thread waits for memory only once.
  Pack updates[kPacks] = {};
  Pack totals[kPacks] = {};
  Pack gains[kPacks] = {};
#pragma unroll
  for (int p = 0; p < kPacks; ++p) {
    if (column(p) >= end) continue;
    updates[p] = load_pack(x + start + column(p));
    totals[p] = load_pack(residual + start + column(p));
    gains[p] = load_pack(weight + column(p));
  }

  Float8 values[kPacks];
  float squares = 0;
#pragma unroll
  for (int p = 0; p < kPacks; ++p) {
    const Float8 update = unpack(updates[p]);
    values[p] = unpack(totals[p]);
    for (int i = 0; i < kPackSize; ++i) {
      values[p][i] += update[i];
      squares += values[p][i] * values[p][i];
    }
  }

  const float scale = rsqrtf(row_sum.of(squares) / cols + epsilon);
#pragma unroll
  for (int p = 0; p < kPacks; ++p) {
    if (column(p) >= end) break;
    store8(sum + start + column(p), values[p]);
    const Float8 gain = unpack(gains[p]);
    for (int i = 0; i < kPackSize; ++i) values[p][i] *= scale * gain[i];
    store8(out + start + column(p), values[p]);
  }
  row_sum.close();
}

void solve(const bf16* x, const bf16* residual, const bf16* weight, bf16* sum, bf16* out, int rows,
           int cols, float epsilon, cudaStream_t stream) {
  require_multiple("cols", cols, kPackSize);
  require_at_most("cols", cols, kMaxCols);

  // One SM takes longer to move a long row than a cluster takes to add up. So if most SMs would be
  // idle, a row gets a cluster of up to eight blocks, with one pack for each thread.
  const auto clustered = residual_rmsnorm_kernel<1, true>;
  const int blocks = cdiv(cols, kClusteredBlockSize * kPackSize);
  const bool suits_clusters = rows <= 32 && blocks > 4 && blocks <= 8;
  if (suits_clusters && blocks <= largest_cluster(clustered, kClusteredBlockSize)) {
    return launch_in_clusters<true>(clustered, dim3(rows, blocks), kClusteredBlockSize, stream, x,
                                    residual, weight, sum, out, rows, cols, epsilon);
  }

  // A block loads nothing while it adds up, so an SM should hold several. Long rows therefore give
  // each thread four packs, which halves the block, unless they are too few to fill the card.
  const int packs = cols >= 4096 && rows >= 512 ? 4 : 2;
  const auto kernel = packs == 4 ? residual_rmsnorm_kernel<4> : residual_rmsnorm_kernel<2>;
  const dim3 block = block_for_rows(cols / kPackSize, packs);
  launch_early(kernel, cdiv(rows, block.y), block, stream, x, residual, weight, sum, out, rows,
               cols, epsilon);
}
