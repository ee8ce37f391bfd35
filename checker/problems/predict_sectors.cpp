// The sectors touched by a strided, a uniform, a shifted and a reversed load, and a strided store.

#include "problems/problem.hpp"

namespace workbook {
namespace {

constexpr int kBlockSize = 256;

void predict_sectors(Case& c, int n) {
  const auto readings = c.input("readings", kF32, {n, 2}, uniform(10, 30));
  const auto gains = c.input("gains", kF32, {n / kBlockSize}, uniform(1, 2));
  const auto drift = c.input("drift", kF32, {n + 1}, uniform(-1, 1));
  const auto baseline = c.input("baseline", kF32, {n}, uniform(-1, 1));
  const auto table = c.in_out("table", kF32, {n, 3}, uniform(-1, 1));
  c.scalar("n", n);
  const auto loaded = c.output("loaded", kI32, {1}, Place::kHost);
  const auto stored = c.output("stored", kI32, {1}, Place::kHost);

  c.expect(table, [=](Index cell) -> Approx {
    if (cell % 3 != 0) return table[cell];
    const Index i = cell / 3;
    return Approx(readings(i, 0)) * gains[i / kBlockSize] - drift[i + 1] - baseline[n - 1 - i];
  });

  const int warps = n / 32;
  const int loads = warps * (8 + 1 + 5 + 4);
  const int stores = warps * 12;
  c.expect(loaded, [=](Index) { return static_cast<double>(loads); });
  c.expect(stored, [=](Index) { return static_cast<double>(stores); });
  c.expect_count(sim::Count::kGlobalLoadSectors, loads);
  c.expect_count(sim::Count::kGlobalStoreSectors, stores);
}

void cases(Cases& cases) {
  for (const int n : {256, 768, 4096}) cases.add(predict_sectors, n);
}

const Registration registration({.name = "predict_sectors", .cases = cases});

}  // namespace
}  // namespace workbook
