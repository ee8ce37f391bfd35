// The attention of each sequence's newest token, over keys and values in pages of 16 tokens

#include "problems/attention.hpp"

namespace workbook {
namespace {

constexpr int kHeadDim = 128;
constexpr int kPageTokens = 16;

struct Batch {
  std::vector<int> lengths;
  int heads;
  int kv_heads;
};

int pages_for(int tokens) { return (tokens + kPageTokens - 1) / kPageTokens; }

struct Pool {
  int width = 0;
  std::vector<double> table;
  std::vector<int> filled;  // The tokens in each page.
};

// The pages are in a random order, and the table has -1 past the end of a sequence.
Pool make_pool(const std::vector<int>& lengths, Random& random) {
  Pool pool;
  std::vector<int> free;
  for (const int length : lengths) {
    pool.width = std::max(pool.width, pages_for(length));
    for (int page = 0; page < pages_for(length); ++page) {
      free.push_back(static_cast<int>(free.size()));
      std::swap(free.back(), free[random.integer(0, free.back())]);
    }
  }
  pool.filled.resize(free.size());
  for (const int length : lengths) {
    for (int entry = 0; entry < pool.width; ++entry) {
      pool.table.push_back(entry < pages_for(length) ? free.back() : -1);
      if (entry >= pages_for(length)) continue;
      pool.filled[free.back()] = std::min(kPageTokens, length - entry * kPageTokens);
      free.pop_back();
    }
  }
  return pool;
}

enum class Data { kSpread, kFarFromZero, kBenchmark };

// Except in a benchmark, unused slots hold NaN, which spoils any sum that they join.
Array pages(Case& c, const char* name, const Pool& pool, int kv_heads, Distribution from,
            Data data) {
  const Generator with_gaps = [&](Index i, Random& random) {
    const Index slot = i / kHeadDim % kPageTokens, page = i / kHeadDim / kPageTokens / kv_heads;
    return slot < pool.filled[page] ? random.uniform(from.low, from.high) : NAN;
  };
  return c.input(name, kBf16, {std::ssize(pool.filled), kv_heads, kPageTokens, kHeadDim},
                 data == Data::kBenchmark ? Values(from) : Values(with_gaps));
}

void decode(Case& c, const Batch& batch, Data data) {
  const int heads = batch.heads, kv_heads = batch.kv_heads;
  const auto sequences = static_cast<int>(batch.lengths.size());
  const Pool pool = make_pool(batch.lengths, c.random());
  const bool far = data == Data::kFarFromZero;
  const auto q = c.input("q", kBf16, {sequences, heads, kHeadDim},
                         far ? Values(far_queries(kHeadDim)) : Values(uniform(-3, 3)));
  const Array k = pages(c, "k_pages", pool, kv_heads, far ? uniform(4, 6) : uniform(-3, 3), data);
  const Array v = pages(c, "v_pages", pool, kv_heads, uniform(-1, 1), data);
  const auto table = c.input("page_table", kI32, {sequences, pool.width}, pool.table);
  const auto lengths = c.input("lengths", kI32, {sequences},
                               std::vector<double>(batch.lengths.begin(), batch.lengths.end()));
  const auto out = c.output("out", kBf16, {sequences, heads, kHeadDim});
  c.scalar("sequences", sequences);
  c.scalar("heads", heads);
  c.scalar("kv_heads", kv_heads);
  c.scalar("table_width", pool.width);
  c.scratch(Index{528} * sequences * heads * ((pool.width + 7) / 8));
  c.stream();
  if (far) c.note("scores far from zero");

  const Index tokens = std::reduce(batch.lengths.begin(), batch.lengths.end(), Index{0});
  const Index cached_bytes = tokens * kv_heads * kHeadDim * 2;
  c.set_work({.bytes = 2.0 * static_cast<double>(cached_bytes + q.bytes())});

  const Reference all = attention_over(q, k, v, [=](Index row) {
    const Index sequence = row / heads, kv_head = row % heads / (heads / kv_heads);
    std::vector<Index> starts(static_cast<std::size_t>(lengths[sequence]));
    for (Index token = 0; token < std::ssize(starts); ++token) {
      const auto page = static_cast<Index>(table(sequence, token / kPageTokens));
      starts[token] = ((page * kv_heads + kv_head) * kPageTokens + token % kPageTokens) * kHeadDim;
    }
    return starts;
  });
  // A head's reference takes time for each of its keys, so a large batch has fewer heads checked.
  const Index every = tokens * heads >> 18 | 1;
  c.expect(out, [=](Index i) { return i / kHeadDim % every == 0 ? all(i) : unspecified(); });
}

void cases(Cases& cases) {
  // The last has splits that are long enough for a ring to wrap round, and some that are empty.
  for (const Batch& batch :
       {Batch{{1}, 1, 1}, {{16, 17, 5}, 6, 2}, {{129}, 16, 1}, {{40, 421}, 1, 1}}) {
    cases.add(decode, batch, Data::kSpread);
  }
  // One long sequence among short ones, of which the simulator's blocks get equal shares.
  cases.add(decode, Batch{{3, 1540, 17, 70}, 1, 1}, Data::kSpread);
  cases.add(decode, Batch{{150}, 2, 1}, Data::kFarFromZero);
  cases.add([](Case& c) {
    decode(c, {{256}, 8, 1}, Data::kSpread);
    c.measure();
  });
}

Batch alike(int sequences, int tokens, int heads, int kv_heads) {
  return {std::vector(sequences, tokens), heads, kv_heads};
}

void benchmarks(Cases& cases) { cases.add(decode, alike(64, 4096, 32, 8), Data::kBenchmark); }

// From one user to many, with the heads of real models, and a batch of very different lengths.
void sweep(Cases& cases) {
  Batch mixed = alike(48, 0, 28, 4);
  for (int i = 0; i < 48; ++i) mixed.lengths[i] = 16001 / (1 + i * 29 % 48);
  for (const Batch& batch :
       {alike(1, 4096, 32, 8), alike(1, 32768, 32, 8), alike(8, 1000, 12, 12),
        alike(256, 128, 32, 8), alike(32, 8192, 64, 4), alike(128, 2049, 8, 1), mixed}) {
    cases.add(decode, batch, Data::kBenchmark);
  }
}

const Registration registration(
    {.name = "attention_paged", .cases = cases, .benchmarks = benchmarks, .sweep = sweep});

}  // namespace
}  // namespace workbook
