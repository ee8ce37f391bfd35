// samples[i] *= gain, in a part of the array that starts anywhere.

#include "problems/problem.hpp"

namespace workbook {
namespace {

void amplify(Case& c, int first, int count) {
  // The elements after the part must stay as they are, like those before it.
  const auto samples = c.in_out("samples", kF32, {first + count + 5}, uniform(-1, 1));
  const float gain = c.scalar("gain", static_cast<float>(c.random().uniform(1.5, 3)));
  c.scalar("first", first);
  c.scalar("count", count);
  c.expect(samples, [=](Index i) {
    return i >= first && i < first + count ? Approx(samples[i]) * gain : Approx(samples[i]);
  });
}

void cases(Cases& cases) {
  for (const int count : {1, 2, 3, 5, 8, 1026, 4099}) {
    for (const int first : {0, 1, 2, 7}) cases.add(amplify, first, count);
  }
  cases.add([](Case& c) {
    amplify(c, 3, 8192);
    c.measure();
  });
}

const Registration registration({.name = "amplify", .cases = cases});

}  // namespace
}  // namespace workbook
