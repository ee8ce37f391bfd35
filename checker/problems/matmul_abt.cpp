// C = A·Bᵀ

#include "problems/problem.hpp"

namespace workbook {
namespace {

void matmul_abt(Case& c, int rows, int cols, int depth, const Values& values) {
  const auto a = c.input("a", kF32, {rows, depth}, values);
  const auto b = c.input("b", kF32, {cols, depth}, values);
  const auto product = c.output("c", kF32, {rows, cols});
  c.scalar("rows", rows);
  c.scalar("cols", cols);
  c.scalar("depth", depth);
  c.expect(product, [=](Index i) {
    Sum sum;
    for (Index k = 0; k < depth; ++k) sum += Approx(a(i / cols, k)) * b(i % cols, k);
    return sum.total();
  });
}

void cases(Cases& cases) {
  cases.add(matmul_abt, 1, 1, 1, uniform(-1, 1));
  cases.add(matmul_abt, 2, 3, 5, uniform(-1, 1));
  cases.add(matmul_abt, 32, 32, 32, uniform(-1, 1));
  cases.add(matmul_abt, 31, 65, 33, uniform(-1, 1));
  cases.add(matmul_abt, 70, 17, 15, uniform(-1, 1));
  cases.add(matmul_abt, 5, 7, 200, integers(-3, 3));
  cases.add([](Case& c) {
    matmul_abt(c, 64, 64, 64, uniform(-1, 1));
    c.measure();
  });
}

const Registration registration({.name = "matmul_abt", .cases = cases});

}  // namespace
}  // namespace workbook
