// out[head] = weight · in[head] / sqrt(mean(in[head]²) + epsilon), for queries and then for keys

#include "problems/problem.hpp"

namespace workbook {
namespace {

void head_rmsnorm(Case& c, int heads, int kv_heads, int head_dim, double range) {
  const auto in = c.input("in", kBf16, {heads + kv_heads, head_dim}, uniform(-range, range));
  const auto q_weight = c.input("q_weight", kBf16, {head_dim}, uniform(0.5, 2));
  const auto k_weight = c.input("k_weight", kBf16, {head_dim}, uniform(0.5, 2));
  const auto out = c.output("out", kBf16, {heads + kv_heads, head_dim});
  c.scalar("heads", heads);
  c.scalar("kv_heads", kv_heads);
  c.scalar("head_dim", head_dim);
  const float epsilon = c.scalar("epsilon", static_cast<float>(c.random().uniform(1e-6, 1e-5)));
  c.stream();

  const auto scale = remembering([=](Index head) {
    Sum squares;
    for (Index col = 0; col < head_dim; ++col) squares += Approx(in(head, col)) * in(head, col);
    return rsqrt(squares.total() / head_dim + epsilon);
  });
  c.expect(out, [=](Index i) {
    const Index head = i / head_dim;
    return scale(head) * in[i] * (head < heads ? q_weight : k_weight)[i % head_dim];
  });
}

void cases(Cases& cases) {
  cases.add(head_rmsnorm, 1, 1, 8, 2);
  cases.add(head_rmsnorm, 2, 1, 24, 2);
  cases.add(head_rmsnorm, 9, 3, 64, 2);
  cases.add(head_rmsnorm, 3, 3, 256, 2);
  cases.add([](Case& c) {
    head_rmsnorm(c, 4, 2, 80, 1e-3);
    c.note("heads so small that epsilon matters");
  });
  cases.add([](Case& c) {
    head_rmsnorm(c, 32, 8, 128, 2);
    c.measure();
  });
}

const Registration registration({.name = "head_rmsnorm", .cases = cases});

}  // namespace
}  // namespace workbook
