// Two copies of rows that are chosen by a number in GPU memory: the embedding, and the KV cache

#include "problems/problem.hpp"

namespace workbook {
namespace {

constexpr int kVocabulary = 23;
constexpr int kCacheRows = 7;

void embedding(Case& c, int tokens, int width) {
  const auto table = c.input("table", kBf16, {kVocabulary, width}, uniform(-1, 1));
  const auto ids = c.input("ids", kI32, {tokens}, integers(0, kVocabulary - 1));
  const auto out = c.output("out", kBf16, {tokens, width});
  c.scalar("tokens", tokens);
  c.scalar("width", width);
  c.stream();
  c.expect(out, [=](Index i) { return table(static_cast<Index>(ids[i / width]), i % width); });
}

void embedding_cases(Cases& cases) {
  for (const auto [tokens, width] : {Rectangle{1, 8}, {3, 24}, {2, 576}, {261, 16}, {3, 2056}}) {
    cases.add(embedding, tokens, width);
  }
  cases.add([](Case& c) {
    embedding(c, 8, 4096);
    c.measure();
  });
  cases.add(embedding, 2, 8200);
}

void kv_append(Case& c, int row, int width) {
  const auto k = c.input("k", kBf16, {width}, uniform(-1, 1));
  const auto v = c.input("v", kBf16, {width}, uniform(-1, 1));
  c.input("position", kI32, {1}, integers(row, row));
  const auto k_cache = c.in_out("k_cache", kBf16, {kCacheRows, width}, uniform(-1, 1));
  const auto v_cache = c.in_out("v_cache", kBf16, {kCacheRows, width}, uniform(-1, 1));
  c.scalar("width", width);
  c.stream();
  c.expect(k_cache, [=](Index i) { return i / width == row ? k[i % width] : k_cache[i]; });
  c.expect(v_cache, [=](Index i) { return i / width == row ? v[i % width] : v_cache[i]; });
}

void kv_append_cases(Cases& cases) {
  cases.add(kv_append, 0, 8);
  cases.add(kv_append, 3, 24);
  cases.add(kv_append, kCacheRows - 1, 192);
  cases.add([](Case& c) {
    kv_append(c, 2, 1024);
    c.measure();
  });
  cases.add(kv_append, 5, 1032);
  cases.add(kv_append, 1, 8200);
}

const Registration embedding_problem({.name = "embedding", .cases = embedding_cases});
const Registration kv_append_problem({.name = "kv_append", .cases = kv_append_cases});

}  // namespace
}  // namespace workbook
