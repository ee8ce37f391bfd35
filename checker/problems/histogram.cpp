// bins[v] = the number of bytes that equal v

#include "problems/problem.hpp"

namespace workbook {
namespace {

constexpr int kBins = 256;

void histogram(Case& c, int n, const Values& values) {
  const auto bytes = c.input("bytes", kU8, {n}, values);
  const auto bins = c.output("bins", kU32, {kBins});
  c.scalar("n", n);
  const auto count = [=] {
    std::vector<double> counts(kBins);
    for (Index i = 0; i < n; ++i) ++counts[static_cast<std::size_t>(bytes[i])];
    return counts;
  };
  c.expect(bins, whole(count));
}

void cases(Cases& cases) {
  for (const int n : ragged_lengths()) cases.add(histogram, n, integers(0, kBins - 1));
  cases.add([](Case& c) {
    histogram(c, 20'001, integers(kBins - 2, kBins - 1));
    c.note("only two values occur");
  });
  cases.add([](Case& c) {
    histogram(c, 1 << 16, integers(0, kBins - 1));
    c.measure();
  });
}

const Registration registration({.name = "histogram", .cases = cases});

}  // namespace
}  // namespace workbook
