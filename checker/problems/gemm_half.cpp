// c = a transpose(b), from half to float32, where m and n are multiples of 16 and k of 8.

#include "problems/gemm.hpp"

namespace workbook {
namespace {

void product(Case& c, GemmShape shape) {
  const auto a = c.input("a", kF16, {shape.m, shape.k}, uniform(-1, 1));
  const auto b = c.input("b", kF16, {shape.n, shape.k}, uniform(-1, 1));
  const auto out = c.output("c", kF32, {shape.m, shape.n});
  declare_sizes(c, shape);
  c.expect(out, [=](Index i) { return tensor_core_product(a, b, shape, i); });
}

void measured(Case& c) {
  product(c, {128, 128, 128});
  c.measure();
}

void cases(Cases& cases) {
  for (const GemmShape shape : {GemmShape{16, 16, 8}, {32, 48, 72}, {80, 144, 24}, {144, 16, 40}}) {
    cases.add(product, shape);
  }
  cases.add(measured);
}

void benchmarks(Cases& cases) { cases.add(product, GemmShape{4096, 4096, 4096}); }

const Registration registration(
    {.name = "gemm_half", .cases = cases, .benchmarks = benchmarks, .baseline = "cuBLAS"});

}  // namespace
}  // namespace workbook
