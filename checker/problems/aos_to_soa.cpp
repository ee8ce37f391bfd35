// An array of structs of four floats, taken apart into four arrays.

#include "problems/problem.hpp"

namespace workbook {
namespace {

void aos_to_soa(Case& c, int n) {
  const auto bodies = c.input("bodies", kF32, {n, 4}, uniform(-1, 1));
  Index field = 0;
  for (const char* name : {"x", "y", "z", "mass"}) {
    c.expect(c.output(name, kF32, {n}), [=](Index i) { return bodies(i, field); });
    ++field;
  }
  c.scalar("n", n);
}

void cases(Cases& cases) {
  for (const int n : ragged_lengths()) cases.add(aos_to_soa, n);
  cases.add([](Case& c) {
    aos_to_soa(c, 4096);
    c.measure();
  });
}

const Registration registration({.name = "aos_to_soa", .cases = cases});

}  // namespace
}  // namespace workbook
