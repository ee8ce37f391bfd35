// The FLOPs, the fewest bytes and their ratio, for the squared distances between n points.

#include "problems/problem.hpp"

namespace workbook {
namespace {

void predict_intensity(Case& c, int n) {
  const auto x = c.input("x", kF32, {n}, uniform(-1, 1));
  const auto y = c.input("y", kF32, {n}, uniform(-1, 1));
  const auto squared = c.output("squared", kF32, {n, n});
  c.scalar("n", n);
  const auto flops = c.output("flops", kF64, {1}, Place::kHost);
  const auto bytes = c.output("bytes", kF64, {1}, Place::kHost);
  const auto intensity = c.output("intensity", kF64, {1}, Place::kHost);

  c.expect(squared, [=](Index i) {
    const Approx dx = Approx(x[i / n]) - x[i % n], dy = Approx(y[i / n]) - y[i % n];
    return dx * dx + dy * dy;
  });
  const double all_flops = 5.0 * n * n;
  const auto all_bytes = static_cast<double>(x.bytes() + y.bytes() + squared.bytes());
  c.expect(flops, [=](Index) { return all_flops; });
  c.expect(bytes, [=](Index) { return all_bytes; });
  c.expect(intensity, [=](Index) { return Approx(all_flops) / all_bytes; });
}

void cases(Cases& cases) {
  for (const int n : {1, 3, 16, 33, 100}) cases.add(predict_intensity, n);
}

const Registration registration({.name = "predict_intensity", .cases = cases});

}  // namespace
}  // namespace workbook
