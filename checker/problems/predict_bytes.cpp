// The bytes loaded and stored by total += frame·gain, full = total > limit.

#include "problems/problem.hpp"

namespace workbook {
namespace {

constexpr int kSectorBytes = 32;

void predict_bytes(Case& c, int n) {
  // Whole numbers keep the sums exact, so that none is in doubt at the limit.
  const auto frame = c.input("frame", kU8, {n}, integers(0, 255));
  const auto gain = c.input("gain", kF32, {n}, integers(1, 4));
  const auto total = c.in_out("total", kF64, {n}, integers(0, 1000));
  const auto full = c.output("full", kI32, {n});
  const double limit = c.scalar("limit", 800.0);
  c.scalar("n", n);
  const auto loaded = c.output("loaded", kI32, {1}, Place::kHost);
  const auto stored = c.output("stored", kI32, {1}, Place::kHost);

  const auto sum = [=](Index i) { return total[i] + frame[i] * gain[i]; };
  c.expect(total, sum);
  c.expect(full, [=](Index i) { return sum(i) > limit ? 1.0 : 0.0; });

  const std::size_t loads = frame.bytes() + gain.bytes() + total.bytes();
  const std::size_t stores = total.bytes() + full.bytes();
  c.expect(loaded, [=](Index) { return static_cast<double>(loads); });
  c.expect(stored, [=](Index) { return static_cast<double>(stores); });
  c.expect_count(sim::Count::kGlobalLoadSectors, loads / kSectorBytes);
  c.expect_count(sim::Count::kGlobalStoreSectors, stores / kSectorBytes);
}

void cases(Cases& cases) {
  for (const int n : {256, 768, 4096}) cases.add(predict_bytes, n);
}

const Registration registration({.name = "predict_bytes", .cases = cases});

}  // namespace
}  // namespace workbook
