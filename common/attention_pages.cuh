// The plumbing of attention_paged (sm_80): how its kernel is launched, and how the results of warps
// and of blocks are merged. attention_pieces.cuh says which pages a block has.
#pragma once

#include <algorithm>
#include <cfloat>

#include "architecture.cuh"
#include "attention_pieces.cuh"
#include "dependent_launch.cuh"
#include "matmul.cuh"

// Each warp has one or two pages of 8 KiB in flight. An SM has room for 12 such warps. In blocks of
// four, they cover each other's first and last moments, in which they load nothing.
constexpr int kStages = 2;
constexpr int kWarpsOfSm = 12;

struct Page {
  Tile keys, values;
};

// Each warp has its own ring. When it has finished with that, it leaves its results there.
union WarpMemory {
  Page ring[kStages];
  Partial of_head[kTileRows];
};

// A warp merges partial results with this. Each lane has four of the dimensions.
struct Merged {
  float output[4] = {};
  float maximum = -FLT_MAX;  // Not -inf: a part may have had no keys, and -inf - -inf is NaN.
  float sum = 0;

  __device__ static int first_dim() { return threadIdx.x % kWarpSize * 4; }

  __device__ static Merged of(const Partial& part) {
    Merged merged = {{}, part.maximum, part.sum};
    load4(merged.output, &part.output[first_dim()]);
    return merged;
  }

  __device__ void add(const Merged& other) {
    const float highest = fmaxf(maximum, other.maximum);
    const float mine = fast_exp2((maximum - highest) * kScale);
    const float theirs = fast_exp2((other.maximum - highest) * kScale);
    for (int i = 0; i < 4; ++i) output[i] = output[i] * mine + other.output[i] * theirs;
    sum = sum * mine + other.sum * theirs;
    maximum = highest;
  }

  // Adds up to kAtOnce parts. All the loads come first, so that they wait for memory together.
  static constexpr int kAtOnce = 8;
  __device__ void add(const Partial* parts, int count) {
    Merged loaded[kAtOnce];
#pragma unroll
    for (int i = 0; i < kAtOnce; ++i) {
      if (i < count) loaded[i] = of(parts[i]);
    }
#pragma unroll
    for (const Merged& other : loaded) add(other);
  }

  __device__ void store(Partial& to) const {
    store4(&to.output[first_dim()], output);
    if (first_dim() != 0) return;
    to.maximum = maximum;
    to.sum = sum;
  }

  __device__ void finish(bf16* head) const {
    const float factor = __fdividef(1, sum);
    *reinterpret_cast<uint2*>(head + first_dim()) = {
        pack_bf16(output[0] * factor, output[1] * factor),
        pack_bf16(output[2] * factor, output[3] * factor)};
  }
};

// The whole block calls this at the end of a piece, unless that has no pages. Each lane gives the
// maximum and the sum of its two whole rows. A warp that had no page gives -inf and zeros.
__device__ inline void merge_warps(const Batch& batch, const Piece& piece, WarpMemory* of_warp,
                                   const Output& output, const float (&maximum)[2],
                                   const float (&sum)[2]) {
  const int warp = threadIdx.x / kWarpSize, warps = blockDim.x / kWarpSize;
  __syncwarp();
#pragma unroll
  for (int half = 0; half < 2; ++half) {
    if (row_of(2 * half) >= batch.group_size()) continue;
    Partial& part = of_warp[warp].of_head[row_of(2 * half)];
#pragma unroll
    for (int i = 2 * half; i < Output::kSize; i += 4) {
      *reinterpret_cast<float2*>(&part.output[col_of(i)]) = {output[i], output[i + 1]};
    }
    if (col_of(0) != 0) continue;
    part.maximum = maximum[half];
    part.sum = sum[half];
  }
  __syncthreads();

  for (int row = warp; row < batch.group_size(); row += warps) {
    Merged merged;
    for (int first = 0; first < warps; first += 4) {
#pragma unroll
      for (int i = 0; i < 4; ++i) merged.add(Merged::of(of_warp[first + i].of_head[row]));
    }
    const size_t head = blockIdx.x * batch.group_size() + row;
    if (piece.is_whole) {
      merged.finish(batch.out + (piece.sequence * batch.heads + head) * kHeadDim);
    } else {
      merged.store(batch.partials[head * batch.slots + piece.slot]);
    }
  }
}

// Block (x, y) merges the pieces of head x of sequence y, with up to kAtOnce warps.
template <typename Division>
__global__ void __launch_bounds__(Merged::kAtOnce* kWarpSize, 1)
    merge_pieces(Batch batch, Division division) {
  constexpr int kAtOnce = Merged::kAtOnce;
  const int warp = threadIdx.x / kWarpSize, warps = blockDim.x / kWarpSize;
  const size_t head = blockIdx.x;
  const Slots slots = division.slots_of(batch, blockIdx.y);
  const Partial* parts = batch.partials + head * batch.slots + slots.first;
  // One block always waits, or this kernel could end before the other has.
  if (slots.count > 0 || blockIdx.x + blockIdx.y == 0) wait_for_previous_kernel();
  if (slots.count == 0) return;

  Merged merged;
#pragma unroll 1
  for (int first = warp * kAtOnce; first < slots.count; first += warps * kAtOnce) {
    merged.add(parts + first, slots.count - first);
  }
  if (warps > 1 && slots.count > kAtOnce) {
    __shared__ Partial of_warp[kAtOnce];
    merged.store(of_warp[warp]);
    __syncthreads();
    if (warp == 0) merged.add(of_warp + 1, warps - 1);
  }
  if (warp == 0) merged.finish(batch.out + (blockIdx.y * batch.heads + head) * kHeadDim);
}

template <typename Division>
void launch_and_merge(void (*kernel)(Batch, Division), dim3 grid, int warps, int merging_warps,
                      const Batch& batch, Division division, cudaStream_t stream) {
  allow_shared_bytes(kernel, warps * sizeof(WarpMemory));
  kernel<<<grid, warps * kWarpSize, warps * sizeof(WarpMemory), stream>>>(batch, division);
  CHECK_CUDA(cudaGetLastError());
  if (division.count == 1) return;
  launch_early(merge_pieces<Division>, dim3(batch.heads, batch.sequences),
               std::min(merging_warps, int{Merged::kAtOnce}) * kWarpSize, stream, batch, division);
}

// A longer split would leave SMs idle if its sequence were the only long one.
constexpr int kMostSplitPages = 96;

// Merging takes two microseconds, so a sequence is split only if many SMs would have no block.
// Then an SM gets one block, or two if each still has 16 pages.
inline Splits choose_splits(const Batch& batch, int sms) {
  const int unsplit_blocks = batch.sequences * batch.kv_heads;
  const int blocks = batch.most_pages() > 32 * sms ? 2 * sms : sms;
  const int wanted = 3 * unsplit_blocks >= 2 * sms ? 1 : blocks / unsplit_blocks;
  // `scratch` has no room for splits of fewer than 8 pages.
  const int pages = std::clamp(cdiv(batch.table_width, wanted * 4) * 4, 8, int{kMostSplitPages});
  return {pages, cdiv(batch.table_width, pages)};
}

// The lengths are on the GPU, so the host has to choose by the width of the page table.
inline void launch_in_pieces(void (*in_splits)(Batch, Splits), void (*in_shares)(Batch, Shares),
                             Batch batch, cudaStream_t stream) {
  require_multiple("heads", batch.heads, batch.kv_heads);
  require_at_most("heads / kv_heads", batch.group_size(), kTileRows);
  const int sms = device_attribute(cudaDevAttrMultiProcessorCount);

  // Shares start a microsecond later. That pays if sequences may be long, and far from equal.
  if (batch.sequences > 1 && batch.table_width > kMostSplitPages &&
      batch.most_pages() > kMostSplitPages * sms) {
    const Shares shares = {std::max(2 * sms / batch.kv_heads, 1)};
    batch.slots = batch.sequences + shares.count;
    // A sequence has about count / sequences pieces, and a long one several times that.
    return launch_and_merge(in_shares, dim3(batch.kv_heads, shares.count), 4,
                            cdiv(shares.count, batch.sequences), batch, shares, stream);
  }

  const Splits splits = choose_splits(batch, sms);
  batch.slots = batch.sequences * splits.count;
  // A block that has an SM to itself needs more warps, if the SM has room for their rings.
  const bool is_alone = batch.kv_heads * batch.slots <= sms && splits.pages >= 32;
  const int room = device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin) / sizeof(WarpMemory);
  launch_and_merge(in_splits, dim3(batch.kv_heads, batch.sequences, splits.count),
                   is_alone && room >= 8 ? 8 : 4, cdiv(splits.count, Merged::kAtOnce), batch,
                   splits, stream);
}
