// Causal attention: out = softmax(q · kᵀ / sqrt(head_dim)) · v over each token's own past

#include "problems/problem.hpp"

namespace workbook {
namespace {

struct Sizes {
  int batch;
  int tokens;
  int heads;
  int kv_heads;
  int head_dim;
};

// Where the key or value of `token` starts, for query number `query` of all heads and sequences.
Index key_start(Sizes sizes, Index query, Index token) {
  const Index sequence = query / sizes.heads / sizes.tokens;
  const Index kv_head = query % sizes.heads / (sizes.heads / sizes.kv_heads);
  return ((sequence * sizes.tokens + token) * sizes.kv_heads + kv_head) * sizes.head_dim;
}

// The softmax of one query's scores.
std::vector<Approx> weights_of(Sizes sizes, const Array& q, const Array& k, Index query) {
  std::vector<double> mine(sizes.head_dim);
  for (int dim = 0; dim < sizes.head_dim; ++dim) mine[dim] = q[query * sizes.head_dim + dim];

  std::vector<Approx> weights(query / sizes.heads % sizes.tokens + 1);
  const auto keys = std::ssize(weights);
  double maximum = -INFINITY;
  for (Index token = 0; token < keys; ++token) {
    // A plain sum and its bound: with Approx, a benchmark's reference would take minutes.
    const Index start = key_start(sizes, query, token);
    double dot = 0, magnitude = 0;
    for (int dim = 0; dim < sizes.head_dim; ++dim) {
      const double term = mine[dim] * k[start + dim];
      dot += term;
      magnitude += std::abs(term);
    }
    // Tensor cores may truncate where an FMA would round, which doubles the bound.
    weights[token] =
        Approx(dot, 2 * kRounding * sizes.head_dim * magnitude) * rsqrt(sizes.head_dim);
    maximum = std::max(maximum, weights[token].value);
  }

  Sum sum;
  for (Approx& weight : weights) sum += weight = exp(weight - maximum);
  // An online softmax may rescale its sum at every key, as well as add to it.
  const Approx total = sum.total(8 * keys);
  for (Approx& weight : weights) weight = weight / total;
  return weights;
}

void attention_of(Case& c, Sizes sizes, const Values& queries, const Values& keys) {
  const auto [batch, tokens, heads, kv_heads, head_dim] = sizes;
  const auto q = c.input("q", kBf16, {batch, tokens, heads, head_dim}, queries);
  const auto k = c.input("k", kBf16, {batch, tokens, kv_heads, head_dim}, keys);
  const auto v = c.input("v", kBf16, {batch, tokens, kv_heads, head_dim}, uniform(-1, 1));
  const auto out = c.output("out", kBf16, {batch, tokens, heads, head_dim});
  c.scalar("batch", batch);
  c.scalar("tokens", tokens);
  c.scalar("heads", heads);
  c.scalar("kv_heads", kv_heads);
  c.scalar("head_dim", head_dim);
  c.stream();
  // Two products of two FLOPs a term, for the half of the scores that are not masked.
  c.set_work({.bytes = 2.0 * static_cast<double>(q.bytes() + k.bytes()),
              .flops = 2.0 * static_cast<double>(q.size()) * tokens});

  const auto weights = remembering([=](Index query) { return weights_of(sizes, q, k, query); });
  c.expect(out, [=](Index i) {
    const Index query = i / sizes.head_dim;
    Sum blend;
    Index token = 0;
    for (const Approx& weight : weights(query)) {
      blend += kept_as(kBf16, weight) * v[key_start(sizes, query, token++) + i % sizes.head_dim];
    }
    return blend.total(2 * token);
  });
}

// Scores spread over several units, so that a few keys decide each answer and none can be lost.
void attention(Case& c, Sizes sizes) { attention_of(c, sizes, uniform(-3, 3), uniform(-3, 3)); }

// Every score is above 100, or every one is below -100.
void far_from_zero(Case& c, Sizes sizes) {
  const Generator queries = [sizes](Index i, Random& random) {
    return (i / sizes.head_dim % 2 == 0 ? 1 : -1) * random.uniform(4, 6);
  };
  attention_of(c, sizes, queries, uniform(4, 6));
  c.note("scores far from zero");
}

void streaming_cases(Cases& cases) {
  for (const Sizes sizes : {Sizes{1, 1, 1, 1, 1},
                            {1, 2, 1, 1, 32},
                            {1, 5, 3, 3, 7},
                            {2, 6, 6, 2, 80},
                            {3, 9, 2, 1, 128},
                            {1, 67, 1, 1, 33}}) {
    cases.add(attention, sizes);
  }
  cases.add(far_from_zero, Sizes{1, 9, 2, 2, 64});
  cases.add([](Case& c) {
    attention(c, {1, 64, 1, 1, 32});
    c.measure();
  });
}

void hopper_cases(Cases& cases) {
  for (const Sizes sizes : {Sizes{1, 1, 1, 1, 128},
                            {1, 65, 2, 2, 128},
                            {1, 128, 1, 1, 128},
                            {2, 129, 6, 2, 128},
                            {1, 777, 1, 1, 128}}) {
    cases.add(attention, sizes);
  }
  cases.add(far_from_zero, Sizes{1, 260, 1, 1, 128});
}

void benchmarks(Cases& cases) { cases.add(attention, Sizes{4, 4096, 16, 16, 128}); }

const Registration streaming({.name = "attention_streaming", .cases = streaming_cases});
const Registration hopper(
    {.name = "attention_hopper", .cases = hopper_cases, .benchmarks = benchmarks, .baseline = ""});

}  // namespace
}  // namespace workbook
