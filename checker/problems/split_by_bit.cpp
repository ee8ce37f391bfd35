// A stable partition of 32-bit keys by one of their bits.

#include "problems/problem.hpp"

namespace workbook {
namespace {

void split_by_bit(Case& c, int n, int bit, double largest) {
  const auto keys = c.input("keys", kU32, {n}, integers(0, largest));
  const auto out = c.output("out", kU32, {n});
  c.scalar("bit", bit);
  c.scalar("n", n);
  c.expect(out, whole([=] {
             std::vector<double> split(n);
             for (int i = 0; i < n; ++i) split[i] = keys[i];
             std::stable_partition(split.begin(), split.end(), [=](double key) {
               return (std::uint32_t(key) >> bit) % 2 == 0;
             });
             return split;
           }));
  if (n == 4000) c.measure();
}

void cases(Cases& cases) {
  constexpr double kAnyKey = 0xffffffff;
  for (const int n : {1, 8, 32, 33}) cases.add(split_by_bit, n, 0, 99);
  cases.add(split_by_bit, 100, 7, 99);  // The bit is 0 in every key.
  for (const int n : {255, 256, 257}) cases.add(split_by_bit, n, 5, kAnyKey);
  cases.add(split_by_bit, 1025, 31, kAnyKey);
  cases.add(split_by_bit, 4000, 17, kAnyKey);
}

const Registration registration({.name = "split_by_bit", .cases = cases});

}  // namespace
}  // namespace workbook
