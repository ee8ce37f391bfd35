// The roofline's verdict on a kernel with a given cost, on a GPU with given ceilings.

#include "problems/problem.hpp"

namespace workbook {
namespace {

void which_roof(Case& c, double intensity, int gb_per_s, int tflop_per_s, const char* kernel) {
  const double bytes = 1e6 * c.random().integer(100, 9000);
  const double flops = bytes * intensity;
  const Approx memory_ms = Approx(bytes) / gb_per_s / 1e9 * 1e3;
  const Approx compute_ms = Approx(flops) / tflop_per_s / 1e12 * 1e3;
  const Approx shortest_ms = max(memory_ms, compute_ms);

  c.note(kernel);
  c.scalar("flops", flops);
  c.scalar("bytes", bytes);
  c.scalar("gb_per_s", gb_per_s);
  c.scalar("tflop_per_s", tflop_per_s);
  const double measured_ms =
      c.scalar("measured_ms", shortest_ms.value * c.random().uniform(1.1, 9));
  const auto compute_bound = c.output("compute_bound", kI32, {1}, Place::kHost);
  const auto best_ms = c.output("best_ms", kF64, {1}, Place::kHost);
  const auto speedup_left = c.output("speedup_left", kF64, {1}, Place::kHost);

  c.expect(compute_bound, [=](Index) { return compute_ms.value > memory_ms.value ? 1.0 : 0.0; });
  c.expect(best_ms, [=](Index) { return shortest_ms; });
  c.expect(speedup_left, [=](Index) { return Approx(measured_ms) / shortest_ms; });
}

void cases(Cases& cases) {
  cases.add(which_roof, 0.25, 1000, 10, "1 FLOP for 4 bytes");
  cases.add(which_roof, 500.0, 1000, 10, "500 FLOPs a byte");
  cases.add(which_roof, 8.0, 3000, 60, "8 FLOPs a byte");
  cases.add(which_roof, 30.0, 3000, 60, "30 FLOPs a byte");
  cases.add(which_roof, 30.0, 1000, 80, "30 FLOPs a byte");
  cases.add(which_roof, 0.0, 320, 8, "a copy, with no FLOPs at all");
}

const Registration registration({.name = "which_roof", .cases = cases, .launches_kernel = false});

}  // namespace
}  // namespace workbook
