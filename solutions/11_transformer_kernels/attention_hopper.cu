// attention_hopper: streaming attention on Hopper's tensor cores (sm_90a).
//
// A block owns 128 queries of one head, and meets their keys 128 at a time. For each tile of keys
// there is a product, a softmax, and a second product. The tensor cores would idle through every
// softmax, so it is hidden twice: behind this warpgroup's last product, and behind the other's.

#include "attention_tiles.cuh"
#include "ptx/exp2.cuh"
#include "shape_rules.cuh"

constexpr int kConsumers = kTileTokens / kWarpgroupRows;
constexpr int kThreads = (kConsumers + 1) * kWarpgroupSize;

// exp(score / sqrt(128)) is exp2(score * kScale).
constexpr float kScale = kLog2E / 11.3137085f;

struct Shared {
  TileRing<1> queries;
  TileRing<2> keys;  // With two stages each, the five tiles take 160 of an SM's 227 KiB.
  TileRing<2> values;
};

// The online normaliser for this thread's two rows.
struct Normaliser {
  float maximum[2] = {-INFINITY, -INFINITY};  // Of the whole row so far.
  float sum[2] = {};                          // Of this thread's columns only, until the end.
  float fade[2] = {};                         // What the last rise of the maximum did to old terms.

  // Takes in a tile of scores, and leaves their exponentials in their place.
  __device__ void exponentiate(Fragment& scores) {
    float highest[2] = {maximum[0], maximum[1]};
#pragma unroll
    for (int i = 0; i < kShare; ++i) highest[half_of(i)] = fmaxf(highest[half_of(i)], scores[i]);

    for (int half = 0; half < 2; ++half) {
      highest[half] = quad_max(highest[half]);
      fade[half] = fast_exp2((maximum[half] - highest[half]) * kScale);
      maximum[half] = highest[half];
      sum[half] *= fade[half];
    }
#pragma unroll
    for (int i = 0; i < kShare; ++i) {
      // Multiplied out, this is one FMA for each score, where (a - b) * c would be two steps.
      scores[i] = fast_exp2(scores[i] * kScale - maximum[half_of(i)] * kScale);
      sum[half_of(i)] += scores[i];
    }
  }
};

__device__ inline void scale_rows(Fragment& fragment, float upper, float lower) {
#pragma unroll
  for (int i = 0; i < kShare; ++i) fragment[i] *= half_of(i) == 0 ? upper : lower;
}

// Step 0 brings the keys of the queries' own tokens, and each later step the 128 before those.
__device__ inline void consume(Shared& shared, int warpgroup, int steps, OutputTile out) {
  Fragment scores, blend = {};
  Bf16Fragment weights;
  Normaliser normaliser;
  const Tile& queries = shared.queries.wait(0);

  // Only the first tile holds keys from a query's future, so only it pays for a mask.
  start_scores(scores, queries, shared.keys.wait(0), warpgroup);
  wgmma_wait<0>(scores);
  shared.keys.release(0);
#pragma unroll
  for (int i = 0; i < kShare; ++i) scores[i] = col_of(i) > row_of(i) ? -INFINITY : scores[i];
  normaliser.exponentiate(scores);
  round_to_bf16(weights, scores);

  // Left alone, the two warpgroups would want the tensor cores together and then leave together.
  if (warpgroup == 1) give_turn_to(0);
  for (int step = 1; step < steps; ++step) {
    wait_for_turn(warpgroup);
    start_scores(scores, queries, shared.keys.wait(step), warpgroup);
    start_blend(blend, weights, shared.values.wait(step - 1));
    give_turn_to(1 - warpgroup);

    wgmma_wait<1>(scores);
    shared.keys.release(step);
    normaliser.exponentiate(scores);  // Meanwhile the tensor cores blend the last step's values.

    wgmma_wait<0>(blend);
    shared.values.release(step - 1);
    scale_rows(blend, normaliser.fade[0], normaliser.fade[1]);
    round_to_bf16(weights, scores);
  }
  if (warpgroup == 0) wait_for_turn(0);  // No turn may be left over when the block ends.

  start_blend(blend, weights, shared.values.wait(steps - 1));
  wgmma_wait<0>(blend);
  scale_rows(blend, 1 / quad_sum(normaliser.sum[0]), 1 / quad_sum(normaliser.sum[1]));
  out.store(blend);
}

__global__ void __launch_bounds__(kThreads, 1)
    attention_hopper_kernel(const __grid_constant__ CUtensorMap q,
                            const __grid_constant__ CUtensorMap k,
                            const __grid_constant__ CUtensorMap v, bf16* out, int tokens, int heads,
                            int kv_heads) {
  extern __shared__ Shared shared_memory[];
  Shared& shared = shared_memory[0];
  if (threadIdx.x == 0) {
    shared.queries.init(kConsumers * kWarpgroupSize);
    shared.keys.init(kConsumers * kWarpgroupSize);
    shared.values.init(kConsumers * kWarpgroupSize);
    mbarrier_publish();
  }
  __syncthreads();

  // Late queries see the most keys. Their blocks go first, and the short ones fill the gaps.
  const int head = blockIdx.x;
  const int tile = gridDim.y - 1 - blockIdx.y;
  const int sequence = blockIdx.z;
  const int steps = tile + 1;

  const int warpgroup = warpgroup_index();
  if (warpgroup < kConsumers) {
    grow_registers<240>();
    const int first = tile * kTileTokens;
    const size_t stride = size_t(heads) * kHeadDim;
    bf16* corner = out + (size_t(sequence) * tokens + first) * stride + head * kHeadDim;
    consume(shared, warpgroup, steps, {corner, stride, tokens - first});
  } else {
    shrink_registers<24>();
    if (threadIdx.x % kWarpgroupSize != 0) return;
    const int kv_head = head / (heads / kv_heads);
    shared.queries.fill(0, &q, sequence, tile, head);
    for (int step = 0; step < steps; ++step) {
      shared.keys.fill(step, &k, sequence, tile - step, kv_head);
      shared.values.fill(step, &v, sequence, tile - step, kv_head);
    }
  }
}

void solve(const bf16* q, const bf16* k, const bf16* v, bf16* out, int batch, int tokens, int heads,
           int kv_heads, int head_dim, cudaStream_t stream) {
  require_multiple("heads", heads, kv_heads);
  require_multiple("head_dim", head_dim, kHeadDim);
  require_at_most("head_dim", head_dim, kHeadDim);

  // To the TMA, each sequence is a matrix with a row for each token and its heads side by side.
  const auto map = [=](const bf16* data, int its_heads) {
    return make_tensor_map(data, tokens, its_heads * kHeadDim, kTileTokens, batch);
  };
  CHECK_CUDA(cudaFuncSetAttribute(attention_hopper_kernel,
                                  cudaFuncAttributeMaxDynamicSharedMemorySize, sizeof(Shared)));
  const dim3 grid(heads, cdiv(tokens, kTileTokens), batch);
  attention_hopper_kernel<<<grid, kThreads, sizeof(Shared), stream>>>(
      map(q, heads), map(k, kv_heads), map(v, kv_heads), out, tokens, heads, kv_heads);
  CHECK_CUDA(cudaGetLastError());
}
