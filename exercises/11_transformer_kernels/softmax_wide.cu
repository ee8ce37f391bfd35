// softmax_wide: softmax in bf16, at the speed of a copy.
//
// A copy reads each element once, so the row must stay on the chip from its load to its store.
// Here it stays in registers, and a row gets as many threads as that takes: a few lanes, a block
// or, from sm_90 on, a cluster of blocks. Whatever does not fit is read twice.
//
// The two kernels are given, and you write load_share and store_share. A thread's "share" is its
// part of a row, and its "powers" are the exponentials of those elements. cols is a multiple of 8.
// Rows can lie far from zero, and any entry can be -inf, though never a whole row. Normaliser and
// the functions that merge it are in common/normaliser.cuh.
//
// Budget, for 8 rows of 4,096: at most 2,400 sectors loaded (one pass takes 2,048), 160 load
// requests and 160 store requests.
// Target: 0.97 of a copy's speed on 32,768 x 4,096 and 1,024 x 131,072, by
// ./workbook bench softmax_wide
//
// Ground rules: work in parallel, let kernels write the outputs, and leave the inputs on the GPU.
// Put all the work in `stream`.
//
// Check your work with: ./workbook check softmax_wide

#include <algorithm>

#include "architecture.cuh"
#include "bf16.cuh"
#include "cluster_launch.cuh"
#include "normaliser.cuh"
#include "row_groups.cuh"
#include "shape_rules.cuh"

// One thread's share of a row is kPacks packs, at columns first, first + stride, and so on.
struct Place {
  int first;
  int stride;

  __device__ bool has(int p, int cols) const { return p * stride < cols - first; }
};

template <int kPacks>
struct Share {
  Float8 powers[kPacks];  // exp(x - own.maximum)
  Normaliser own;
};

template <int kPacks>
__device__ Share<kPacks> load_share(const bf16* row, int cols, Place place) {
  // Load the packs that the row has, which may be none. Work out their powers and normaliser.
  TODO();
  return {};
}

// `whole` is the normaliser of the whole row.
template <int kPacks>
__device__ void store_share(bf16* row, int cols, Place place, const Share<kPacks>& share,
                            Normaliser whole) {
  // Turn the powers into results, with one multiplication each, and store them.
  TODO();
}

// A warp or a part of one takes each row. Lanes beyond the last row get an empty one, since they
// are needed in the shuffles.
template <int kPacks>
__global__ void softmax_by_lanes(const bf16* in, bf16* out, int rows, int cols) {
  const size_t start = size_t(row_of_group()) * cols;
  const int end = row_of_group() < rows ? cols : 0;
  const Place place{int(threadIdx.x) * kPackSize, int(blockDim.x) * kPackSize};
  const auto share = load_share<kPacks>(in + start, end, place);
  const float maximum = lanes_max(share.own.maximum);
  const float sum = lanes_sum(share.own.sum * fast_exp(share.own.maximum - maximum));
  store_share(out + start, end, place, share, {maximum, sum});
}

// Two blocks of this many threads have room in the registers of an SM.
__host__ __device__ constexpr int max_threads(int packs) { return packs <= 4 ? 512 : 384; }

// A slice of a row has kPacks packs for each thread of a block. Block y keeps slice y in registers.
// If the row has more slices than blocks, the blocks take the others in turn and read them twice.
template <int kPacks, bool kReadsTwice, Exchange kExchange>
__global__ void __launch_bounds__(max_threads(kPacks), 2)
    softmax_by_blocks(const bf16* in, bf16* out, int cols) {
  __shared__ RowMerger<kExchange> merger;
  merger.open();
  in += size_t(blockIdx.x) * cols;
  out += size_t(blockIdx.x) * cols;

  // Each warp takes an unbroken part of a slice. The stride is then a constant, and one address
  // in registers serves all of a thread's packs.
  const auto place = [](int slice) {
    const int lane = threadIdx.x % kWarpSize;
    const int warp_start = (slice * blockDim.x + threadIdx.x - lane) * kPacks;
    return Place{(warp_start + lane) * kPackSize, kWarpSize * kPackSize};
  };
  const int first = blockIdx.y;
  const int step = gridDim.y;
  const int slices = kReadsTwice ? cdiv(cols, max_threads(kPacks) * kPacks * kPackSize) : 0;

  Normaliser mine = nothing();
  int slice = first + step;
  for (; kReadsTwice && slice < slices; slice += step) {
    mine = merge(mine, load_share<kPacks>(in, cols, place(slice)).own);
  }
  const auto kept = load_share<kPacks>(in, cols, place(first));
  const Normaliser whole = merger.merge(kReadsTwice ? merge(mine, kept.own) : kept.own);
  store_share(out, cols, place(first), kept, whole);

  // The way back starts with the slices that L2 is likeliest still to have.
  for (slice -= step; slice != first; slice -= step) {
    store_share(out, cols, place(slice), load_share<kPacks>(in, cols, place(slice)), whole);
  }
  merger.close();
}

// Returns false, and launches nothing, if the blocks that may share a row cannot hold it.
template <int kPacks, Exchange kExchange, bool kReadsTwice = false>
bool launch(const bf16* in, bf16* out, int rows, int cols, cudaStream_t stream) {
  const auto alone = softmax_by_blocks<kPacks, kReadsTwice, Exchange::kNone>;
  const auto clustered = softmax_by_blocks<kPacks, kReadsTwice, kExchange>;
  constexpr int kThreads = max_threads(kPacks);
  const int most = std::min(largest_cluster(clustered, kThreads), kMaxClusterSize);
  // Small blocks keep more rows in progress on an SM, so they grow only when the cluster cannot.
  constexpr int kSmallSlice = kPacks == 2 ? 4096 : 8192;
  const int blocks = std::min(cdiv(cols, kSmallSlice), most);
  const int threads = cdiv(cols, blocks * kWarpSize * kPacks * kPackSize) * kWarpSize;
  if (threads > kThreads && !kReadsTwice) return false;
  const int warps = blocks * threads / kWarpSize;
  if (kExchange == Exchange::kByWarps && warps > kMostSendingWarps) return false;
  launch_in_clusters(blocks > 1 ? clustered : alone, dim3(rows, blocks),
                     std::min(threads, kThreads), stream, in, out, cols);
  return true;
}

// A small matrix is done soonest by many threads with little to do. In a large one, a block that
// waits for the rest of its cluster loads nothing, so each thread should hold more.
void launch_blocks(const bf16* in, bf16* out, int rows, int cols, cudaStream_t stream) {
  const size_t threads = 1024 * device_attribute(cudaDevAttrMultiProcessorCount);
  const size_t packs = size_t(rows) * cols / kPackSize;
  if (packs <= 2 * threads) {
    if (launch<2, Exchange::kByWarps>(in, out, rows, cols, stream)) return;
    if (launch<4, Exchange::kByWarps>(in, out, rows, cols, stream)) return;
  }
  if (packs <= 4 * threads || cols <= 16384) {
    if (launch<4, Exchange::kByBlocks>(in, out, rows, cols, stream)) return;
  }
  if (launch<8, Exchange::kByBlocks>(in, out, rows, cols, stream)) return;
  launch<4, Exchange::kByBlocks, true>(in, out, rows, cols, stream);
}

void solve(const bf16* in, bf16* out, int rows, int cols, cudaStream_t stream) {
  require_multiple("cols", cols, kPackSize);
  const dim3 by_two = block_for_rows(cols / kPackSize, 2);
  const dim3 by_three = block_for_rows(cols / kPackSize, 3);
  if (by_three.x <= kWarpSize) {
    // A row gets a power of two of lanes. If that is the same either way, two packs waste less.
    const auto kernel = by_two.x == by_three.x ? softmax_by_lanes<2> : softmax_by_lanes<3>;
    kernel<<<cdiv(rows, by_three.y), by_three, 0, stream>>>(in, out, rows, cols);
  } else {
    launch_blocks(in, out, rows, cols, stream);
  }
  CHECK_CUDA(cudaGetLastError());
}
