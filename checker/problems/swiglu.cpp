// out = silu(gate) · up, where each row of the input holds gate and then up

#include "problems/problem.hpp"

namespace workbook {
namespace {

// Only ever exponentiates downwards, so that the error bound stays finite.
Approx silu(double x) {
  const Approx small = exp(Approx(-std::abs(x)));
  // Below about -87, a fast division by 1 + exp(-x) gives zero.
  const Approx flushed(0, x < -87 ? -x * small.value : 0);
  return Approx(x) * (x < 0 ? small : Approx(1)) / (1 + small) + flushed;
}

void swiglu(Case& c, int tokens, int width, double range) {
  const auto gate_up = c.input("gate_up", kBf16, {tokens, 2 * width}, uniform(-range, range));
  const auto out = c.output("out", kBf16, {tokens, width});
  c.scalar("tokens", tokens);
  c.scalar("width", width);
  c.stream();
  c.expect(out, [=](Index i) {
    const Index token = i / width, col = i % width;
    return kept_as(kBf16, silu(gate_up(token, col))) * gate_up(token, width + col);
  });
}

void cases(Cases& cases) {
  for (const auto [tokens, width] :
       {Rectangle{1, 8}, {3, 24}, {2, 264}, {261, 8}, {1, 2056}, {3, 8200}}) {
    cases.add(swiglu, tokens, width, 4);
  }
  cases.add([](Case& c) {
    swiglu(c, 2, 512, 200);
    c.note("gates far from zero");
  });
  cases.add([](Case& c) {
    swiglu(c, 8, 2048, 4);
    c.measure();
  });
}

const Registration registration({.name = "swiglu", .cases = cases});

}  // namespace
}  // namespace workbook
