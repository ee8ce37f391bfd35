// The wavefronts of one warp that fills a tile by columns and reads it at four strides.

#include "problems/problem.hpp"

namespace workbook {
namespace {

constexpr int kLanes = 32;
constexpr int kBanks = 32;

void predict_banks(Case& c, int width) {
  const auto in = c.input("in", kF32, {width, kLanes}, integers(-99, 99));
  const auto out = c.output("out", kF32, {kLanes});
  c.scalar("width", width);
  const auto stores = c.output("stores", kI32, {1}, Place::kHost);
  const auto loads = c.output("loads", kI32, {1}, Place::kHost);

  const auto tile = [=](Index word) { return in(word % width, word / width); };
  c.expect(out, [=](Index lane) {
    return tile(lane) + tile(2 * lane) + tile(width) + tile(lane * width + 1);
  });

  const int column = std::gcd(width, kBanks);
  const int store_wavefronts = width * column;
  const int load_wavefronts = 1 + 2 + 1 + column;
  c.expect(stores, [=](Index) { return static_cast<double>(store_wavefronts); });
  c.expect(loads, [=](Index) { return static_cast<double>(load_wavefronts); });
  c.expect_count(sim::Count::kSharedStoreWavefronts, store_wavefronts);
  c.expect_count(sim::Count::kSharedLoadWavefronts, load_wavefronts);
}

void cases(Cases& cases) {
  for (const int width : {2, 3, 4, 6, 16, 24, 32, 33, 40}) cases.add(predict_banks, width);
}

const Registration registration({.name = "predict_banks", .cases = cases});

}  // namespace
}  // namespace workbook
