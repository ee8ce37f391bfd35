// For c = a b:  d_a = d_c transpose(b),  d_b = transpose(a) d_c

#include "problems/gemm.hpp"

namespace workbook {
namespace {

void matmul_backward(Case& c, GemmShape shape) {
  const auto a = c.input("a", kF32, {shape.m, shape.k}, uniform(-1, 1));
  const auto b = c.input("b", kF32, {shape.k, shape.n}, uniform(-1, 1));
  const auto d_c = c.input("d_c", kF32, {shape.m, shape.n}, uniform(-1, 1));
  const auto d_a = c.output("d_a", kF32, {shape.m, shape.k});
  const auto d_b = c.output("d_b", kF32, {shape.k, shape.n});
  declare_sizes(c, shape);
  c.expect(d_a, [=](Index i) {
    Sum sum;
    for (Index j = 0; j < shape.n; ++j) sum += Approx(d_c(i / shape.k, j)) * b(i % shape.k, j);
    return sum.total();
  });
  c.expect(d_b, [=](Index i) {
    Sum sum;
    for (Index j = 0; j < shape.m; ++j) sum += Approx(a(j, i / shape.n)) * d_c(j, i % shape.n);
    return sum.total();
  });
}

// The sums are short, so their bounds notice one lost term. Each size in turn is the largest.
void cases(Cases& cases) {
  for (const GemmShape shape : {GemmShape{1, 1, 1},
                                {2, 3, 5},
                                {16, 16, 16},
                                {70, 3, 17},
                                {5, 67, 18},
                                {19, 10, 69},
                                {33, 35, 34}}) {
    cases.add(matmul_backward, shape);
  }
  cases.add([](Case& c) {
    matmul_backward(c, {64, 64, 64});
    c.measure();
  });
}

const Registration registration({.name = "matmul_backward", .cases = cases});

}  // namespace
}  // namespace workbook
