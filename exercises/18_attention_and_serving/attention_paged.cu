// attention_paged: the newest token's attention for many sequences, over a paged KV cache. It needs
// sm_80.
//
// This is attention_decode for each sequence s, over its first lengths[s] tokens, which is at least
// 1. q and out are [sequences][heads][128]. k_pages and v_pages are [pages][kv_heads][16][128], and
// page_table is [sequences][table_width]. Token t is in slot t % 16 of page page_table[s][t / 16].
// Slots and entries past a sequence's end hold no valid data. Scores can be far from zero.
//
// Head h uses kv_head h / (heads / kv_heads), and at most 16 heads share one. Make those heads the
// rows of one tile of queries, so that they share each load of a page.
//
// common/attention_pieces.cuh cuts the sequences into pieces for the blocks, and
// common/attention_pages.cuh merges the results. Read them first. `scratch` is uninitialised. It
// has 528 bytes for each head of each sequence, for every 8 entries of table_width, rounded up.
//
// Budget, for 256 tokens and 8 heads on 1: at most 6,000 sectors loaded. The pages have 4,096.
//
// Goal: 0.95 of the speed of a copy of as many bytes, for 64 sequences of 4,096 tokens.
//
// Ground rules: work in parallel, let kernels write the outputs, and leave the inputs on the GPU.
// Put all the work in `stream`.
//
// Check your work with: ./workbook check attention_paged

#include "attention_pages.cuh"

// The whole block calls this for each of its pieces. blockIdx.x is its head of the cache.
__device__ void attend(const Batch& batch, const Piece& piece, WarpMemory* of_warp) {
  // The piece may have no tokens. Share its pages out between the warps, which each use their own
  // ring. End with merge_warps.
  TODO();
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
