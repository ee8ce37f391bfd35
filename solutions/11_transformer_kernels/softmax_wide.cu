// softmax_wide: softmax in bf16 at the speed of a copy, by keeping the row in registers.
//
// A thread holds 64 elements from their load to their store. A short row fits in one block, and
// from sm_90 on, a long one fits in a cluster of eight. Whatever does not fit is read twice.

#include <cfloat>

#include "bf16.cuh"
#include "ptx/exp2.cuh"
#include "reductions.cuh"
#include "shape_rules.cuh"
#if __CUDA_ARCH__ >= 900
#include "ptx/cluster_exchange.cuh"
#endif

constexpr int kPacks = 8;  // 128 bytes in flight for each thread.
constexpr int kPerThread = kPacks * kPackSize;
constexpr int kMaxThreads = 384;  // Two such blocks fit on an SM, at 80 registers a thread.
constexpr int kClusterSize = 8;   // The largest that every card with clusters allows.

// Stands for a sum of exponentials, which is sum * exp(maximum).
struct Normaliser {
  float maximum;
  float sum;
};

__device__ Normaliser nothing() { return {-FLT_MAX, 0}; }

__device__ Normaliser merge(Normaliser a, Normaliser b) {
  const float maximum = fmaxf(a.maximum, b.maximum);
  return {maximum, a.sum * fast_exp(a.maximum - maximum) + b.sum * fast_exp(b.maximum - maximum)};
}

__device__ Normaliser warp_merge(Normaliser mine) {
  const float maximum = warp_max(mine.maximum);
  return {maximum, warp_sum(mine.sum * fast_exp(mine.maximum - maximum))};
}

__device__ Normaliser block_merge(Normaliser mine) {
  return warp_merge(gather_from_warps(warp_merge(mine), nothing()));
}

// A block's slice of a row has kPerThread elements for each thread. This is one thread's share.
struct Share {
  Float8 powers[kPacks];  // exp(x - own.maximum)
  Normaliser own;
};

__device__ int column_of(int slice, int pack) {
  return ((slice * kPacks + pack) * blockDim.x + threadIdx.x) * kPackSize;
}

__device__ Share load_share(const bf16* row, int cols, int slice) {
  // All the loads come before the first use, so that they wait for memory together.
  constexpr unsigned kMasked = 0xff80ff80;  // Two bf16 of -inf, for beyond the row's end.
  Pack packs[kPacks];
#pragma unroll
  for (int p = 0; p < kPacks; ++p) {
    const int col = column_of(slice, p);
    packs[p] = col < cols ? load_pack(row + col) : Pack{kMasked, kMasked, kMasked, kMasked};
  }

  Share share;
  share.own = nothing();
#pragma unroll
  for (int p = 0; p < kPacks; ++p) {
    share.powers[p] = unpack(packs[p]);
    for (int i = 0; i < kPackSize; ++i) {
      share.own.maximum = fmaxf(share.own.maximum, share.powers[p][i]);
    }
  }
#pragma unroll
  for (int p = 0; p < kPacks; ++p) {
    for (int i = 0; i < kPackSize; ++i) {
      share.powers[p][i] = fast_exp(share.powers[p][i] - share.own.maximum);
      share.own.sum += share.powers[p][i];
    }
  }
  return share;
}

// One factor moves all 64 powers to the row's maximum, so no element needs a second exponential.
__device__ void store_share(bf16* row, int cols, int slice, const Share& share, Normaliser whole) {
  const float scale = fast_exp(share.own.maximum - whole.maximum) / whole.sum;
#pragma unroll
  for (int p = 0; p < kPacks; ++p) {
    Float8 result;
    for (int i = 0; i < kPackSize; ++i) result[i] = share.powers[p][i] * scale;
    const int col = column_of(slice, p);
    if (col < cols) store8(row + col, result);
  }
}

// The whole row is one slice.
__global__ void __launch_bounds__(kMaxThreads, 2)
    softmax_by_block(const bf16* in, bf16* out, int cols) {
  const size_t row_start = size_t(blockIdx.x) * cols;
  const Share share = load_share(in + row_start, cols, 0);
  store_share(out + row_start, cols, 0, share, block_merge(share.own));
}

// Each block of the cluster holds one slice. Older architectures get an empty kernel.
#if __CUDA_ARCH__ >= 900
__global__ void __launch_bounds__(kMaxThreads, 2) __cluster_dims__(kClusterSize)
    softmax_by_cluster(const bf16* in, bf16* out, int cols) {
  __shared__ ClusterExchange<kClusterSize> exchange;
  exchange.open();
  const size_t row_start = size_t(blockIdx.x / kClusterSize) * cols;
  const Share share = load_share(in + row_start, cols, cluster_rank());
  const Normaliser ours = block_merge(share.own);
  const float2 theirs = exchange.gather({ours.maximum, ours.sum}, {-FLT_MAX, 0});
  store_share(out + row_start, cols, cluster_rank(), share, warp_merge({theirs.x, theirs.y}));
}
#else
__global__ void softmax_by_cluster(const bf16*, bf16*, int) {}
#endif

// For any row on any card. The way back starts with the slices that L2 is likeliest still to have.
__global__ void __launch_bounds__(kMaxThreads)
    softmax_in_two_passes(const bf16* in, bf16* out, int cols, int slices) {
  const size_t row_start = size_t(blockIdx.x) * cols;
  Normaliser mine = nothing();
  for (int slice = 0; slice < slices; ++slice) {
    mine = merge(mine, load_share(in + row_start, cols, slice).own);
  }
  const Normaliser whole = block_merge(mine);
  for (int slice = slices - 1; slice >= 0; --slice) {
    store_share(out + row_start, cols, slice, load_share(in + row_start, cols, slice), whole);
  }
}

// Host code never sees __CUDA_ARCH__, so it asks what the kernel was compiled for.
bool have_clusters() {
  cudaFuncAttributes attributes;
  CHECK_CUDA(cudaFuncGetAttributes(&attributes, softmax_by_cluster));
  return attributes.ptxVersion >= 90;
}

// Enough whole warps to hold this many elements.
int threads_for(int elements) { return cdiv(elements, kPerThread * kWarpSize) * kWarpSize; }

void solve(const bf16* in, bf16* out, int rows, int cols, cudaStream_t stream) {
  require_multiple("cols", cols, kPackSize);
  const int slices = cdiv(cols, kMaxThreads * kPerThread);
  if (slices == 1) {
    softmax_by_block<<<rows, threads_for(cols), 0, stream>>>(in, out, cols);
  } else if (slices <= kClusterSize && have_clusters()) {
    const int threads = threads_for(cdiv(cols, kClusterSize));
    softmax_by_cluster<<<rows * kClusterSize, threads, 0, stream>>>(in, out, cols);
  } else {
    softmax_in_two_passes<<<rows, kMaxThreads, 0, stream>>>(in, out, cols, slices);
  }
  CHECK_CUDA(cudaGetLastError());
}
