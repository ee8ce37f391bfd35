// token = the one of the k highest logits in whose share of the softmax `random` falls

#include <numeric>

#include "problems/problem.hpp"

namespace workbook {
namespace {

struct Draw {
  int vocabulary;
  int k;
  int rank;  // Of the token that is to be drawn.
};

std::vector<int> best_tokens(const Array& logits, int k) {
  std::vector<int> tokens(logits.size());
  std::iota(tokens.begin(), tokens.end(), 0);
  std::stable_sort(tokens.begin(), tokens.end(),
                   [&](int a, int b) { return logits[a] > logits[b]; });
  tokens.resize(k);
  return tokens;
}

// The best k lie within a few units of each other, so that no share is as small as a rounding
// error.
void sample(Case& c, Draw draw, const Values& values) {
  const auto logits = c.input("logits", kBf16, {draw.vocabulary}, values);
  const auto token = c.output("token", kI32, {1});
  c.scalar("vocabulary", draw.vocabulary);
  c.scalar("k", draw.k);
  const double away_from_1 = c.random().uniform(1.5, 2);
  const float temperature =
      c.scalar("temperature", static_cast<float>(draw.k % 2 == 0 ? away_from_1 : 1 / away_from_1));

  const std::vector<int> best = best_tokens(logits, draw.k);
  std::vector<double> so_far = {0};
  for (const int candidate : best) {
    so_far.push_back(so_far.back() + std::exp((logits[candidate] - logits[best[0]]) / temperature));
  }
  // Near an edge of the token's share, where slightly wrong weights pick its neighbour.
  const double within = draw.rank % 2 == 0 ? 0.95 : 0.05;
  const double point = std::lerp(so_far[draw.rank], so_far[draw.rank + 1], within);
  c.scalar("random", static_cast<float>(point / so_far.back()));
  c.scratch(1 << 20);
  c.stream();
  c.expect(token, [drawn = best[draw.rank]](Index) { return drawn; });
}

void anywhere(Case& c, Draw draw) { sample(c, draw, uniform(-1, 1)); }

// The logits are near `level`, but those of `count` tokens, `step` apart, are higher.
void peaks(Case& c, Draw draw, double level, int first, int step, int count) {
  sample(c, draw, [=](Index i, Random& random) {
    const bool peak = i >= first && (i - first) % step == 0 && (i - first) / step < count;
    return level + (peak ? random.uniform(1, 3) : random.uniform(-3, 0));
  });
}

void masked(Case& c, Draw draw) {
  sample(c, draw,
         [](Index i, Random& random) { return i % 100 == 99 ? random.uniform(-1, 1) : -INFINITY; });
  c.note("fewer than k logits are above -inf");
}

void cases(Cases& cases) {
  for (const Draw draw :
       {Draw{1, 1, 0}, {2, 2, 1}, {5, 5, 2}, {33, 1, 0}, {33, 8, 7}, {257, 7, 3}}) {
    cases.add(anywhere, draw);
  }
  cases.add(masked, Draw{300, 5, 2});
  for (const double level : {-200, 200}) {
    cases.add([level](Case& c) {
      peaks(c, {300, 6, 4}, level, 0, 40, 8);
      c.note("logits far from zero");
    });
  }
  cases.add([](Case& c) {
    sample(c, {1000, 64, 63}, integers(0, 20));
    c.note("many logits are equal");
  });
  cases.add([](Case& c) {
    peaks(c, {4099, 9, 8}, 0, 3, 256, 9);
    c.note("the best lie 256 apart");
  });
  cases.add([](Case& c) {
    peaks(c, {4099, 5, 3}, 0, 4094, 1, 5);
    c.note("the best come last");
  });
  cases.add([](Case& c) {
    peaks(c, {20'481, 50, 41}, 0, 480, 400, 51);
    c.measure();
  });
  cases.add(peaks, Draw{151'936, 2, 1}, 0, 70'000, 81'935, 2);
}

const Registration registration({.name = "top_k_sample", .cases = cases});

}  // namespace
}  // namespace workbook
