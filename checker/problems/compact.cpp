// The positive elements of an array, in order, and how many there are.

#include "problems/problem.hpp"

namespace workbook {
namespace {

void compact(Case& c, int n, double share_kept) {
  const auto values = [=](Index, Random& random) {
    if (random.chance(share_kept)) return random.uniform(0.01, 9);
    return random.chance(0.3) ? 0.0 : random.uniform(-9, 0);
  };
  const auto in = c.input("in", kF32, {n}, values);
  const auto out = c.output("out", kF32, {n});
  const auto count = c.output("count", kI32, {1});
  c.scalar("n", n);

  std::vector<double> kept;
  for (int i = 0; i < n; ++i) {
    if (in[i] > 0) kept.push_back(in[i]);
  }
  c.expect(out, [=](Index i) { return i < std::ssize(kept) ? Approx(kept[i]) : unspecified(); });
  c.expect(count, [=](Index) { return double(kept.size()); });
  if (share_kept == 0) c.note("none is kept");
  if (share_kept == 1) c.note("all are kept");
  if (n == 4000) c.measure();
}

void cases(Cases& cases) {
  cases.add(compact, 1, 1.0);
  for (const int n : {8, 32, 33}) cases.add(compact, n, 0.5);
  for (const double share_kept : {0.0, 1.0}) cases.add(compact, 100, share_kept);
  for (const int n : {255, 256, 257, 1025, 4000}) cases.add(compact, n, 0.5);
}

const Registration registration({.name = "compact", .cases = cases});

}  // namespace
}  // namespace workbook
