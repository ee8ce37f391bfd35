// attention_paged: the newest token's attention for many sequences, over a paged KV cache (sm_80).
//
// The query heads that share a head of the cache are the rows of one tile, so each page is read
// only once, and the tensor cores do the arithmetic. Each warp streams its own pages through its
// own ring, and never waits for another warp until the end.

#include "attention_pages.cuh"

// The online softmax for this lane's two rows.
struct Normaliser {
  float maximum[2] = {-INFINITY, -INFINITY};
  float sum[2] = {};  // Of this lane's columns only.

  // Turns the scores into weights, and corrects the output for the new maximum.
  __device__ void take(Scores& scores, Output& output) {
    float rescale[2];
#pragma unroll
    for (int half = 0; half < 2; ++half) {
      const int i = 2 * half;
      const float mine =
          fmaxf(fmaxf(scores[i], scores[i + 1]), fmaxf(scores[i + 4], scores[i + 5]));
      const float highest = fmaxf(maximum[half], quad_max(mine));
      rescale[half] = fast_exp2((maximum[half] - highest) * kScale);
      maximum[half] = highest;
      sum[half] *= rescale[half];
    }
#pragma unroll
    for (int i = 0; i < Scores::kSize; ++i) {
      scores[i] = fast_exp2((scores[i] - maximum[half_of(i)]) * kScale);
      sum[half_of(i)] += scores[i];
    }
#pragma unroll
    for (int i = 0; i < Output::kSize; ++i) output[i] *= rescale[half_of(i)];
  }
};

// The whole block calls this for each of its pieces.
__device__ void attend(const Batch& batch, const Piece& piece, WarpMemory* of_warp) {
  const int kv_head = blockIdx.x;
  const int warp = threadIdx.x / kWarpSize, lane = threadIdx.x % kWarpSize;
  const int warps = blockDim.x / kWarpSize;
  const auto entry_of = [&](int step) { return piece.first_entry + step * warps + warp; };
  const auto tokens_left = [&](int step) { return piece.end - entry_of(step) * kPageTokens; };

  // The lanes look up the pages of 32 steps at once. A lookup in each step would make every copy
  // wait for a load.
  const int* table = batch.page_table + piece.sequence * batch.table_width;
  const auto look_up = [&](int step) {
    return table[min(entry_of(step + lane), batch.table_width - 1)];
  };
  int my_page = look_up(0);

  // Behind the copies of the first pages, these loads would have to queue.
  const size_t first_head = piece.sequence * batch.heads + kv_head * batch.group_size();
  const Queries queries(batch.q + first_head * kHeadDim, kHeadDim, batch.group_size());

  Page* ring = of_warp[warp].ring;
  const auto start_copies = [&](int step) {
    if (step > 0 && step % kWarpSize == 0) my_page = look_up(step);
    const size_t page = __shfl_sync(kAllLanes, my_page, step % kWarpSize);
    const int tokens = tokens_left(step);
    if (tokens > 0) {
      const size_t at = (page * batch.kv_heads + kv_head) * kPageTokens * kHeadDim;
      ring[step % kStages].keys.start_copy(batch.k_pages + at, kHeadDim, tokens, Read::kOnce);
      ring[step % kStages].values.start_copy(batch.v_pages + at, kHeadDim, tokens, Read::kOnce);
    }
    cp_async_commit();
  };
#pragma unroll
  for (int step = 0; step < kStages; ++step) start_copies(step);
  // Any earlier, and the compiler would wait for the length before it asked for anything else.
  if (piece.end <= piece.first_entry * kPageTokens) return;

  Normaliser normaliser;
  Output output;
  for (int step = 0; tokens_left(step) > 0; ++step) {
    cp_async_wait<kStages - 1>();
    __syncwarp();
    Scores scores = scores_of(queries, ring[step % kStages].keys);
#pragma unroll
    for (int i = 0; i < Scores::kSize; ++i) {
      if (col_of(i) >= tokens_left(step)) scores[i] = -INFINITY;
    }
    normaliser.take(scores, output);
    add_values(output, scores, ring[step % kStages].values);
    __syncwarp();
    start_copies(step + kStages);
  }
  merge_warps(batch, piece, of_warp, output, normaliser.maximum,
              {quad_sum(normaliser.sum[0]), quad_sum(normaliser.sum[1])});
}

// Division is Splits or Shares.
template <typename Division>
__global__ void __launch_bounds__(kWarpsOfSm* kWarpSize, 1)
    attention_paged_kernel(Batch batch, Division division) {
  extern __shared__ WarpMemory of_warp[];
  let_next_kernel_start();
  division.for_each_piece(batch, [&](const Piece& piece) { attend(batch, piece, of_warp); });
}

void solve(const bf16* q, const bf16* k_pages, const bf16* v_pages, const int* page_table,
           const int* lengths, bf16* out, int sequences, int heads, int kv_heads, int table_width,
           void* scratch, cudaStream_t stream) {
  const Batch batch = {q,
                       k_pages,
                       v_pages,
                       page_table,
                       lengths,
                       out,
                       sequences,
                       heads,
                       kv_heads,
                       table_width,
                       static_cast<Partial*>(scratch)};
  launch_in_pieces(attention_paged_kernel<Splits>, attention_paged_kernel<Shares>, batch, stream);
}
