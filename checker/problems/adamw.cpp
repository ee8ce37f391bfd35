// One step of AdamW, in place.

#include "problems/problem.hpp"

namespace workbook {
namespace {

// Gradients of up to `size`, with averages to match. Before the first step those are zero.
void adamw(Case& c, int n, int step, double size) {
  const double past = step == 1 ? 0 : size;
  const auto weights = c.in_out("weights", kF32, {n}, uniform(-1, 1));
  const auto gradient = c.input("gradient", kF32, {n}, [size](Index i, Random& random) {
    return i % 7 == 2 ? 0 : random.uniform(-size, size);
  });
  const auto mean = c.in_out("mean", kF32, {n}, uniform(-past / 4, past / 4));
  const auto square = c.in_out("square", kF32, {n}, uniform(past * past / 100, past * past / 10));
  c.scalar("n", n);
  c.scalar("step", step);
  const auto setting = [&](const char* name, double low, double high) {
    return c.scalar(name, static_cast<float>(c.random().uniform(low, high)));
  };
  const float rate = setting("rate", 0.01, 0.1);
  const float beta1 = setting("beta1", 0.8, 0.9);
  const float beta2 = setting("beta2", 0.95, 0.999);
  const float epsilon = setting("epsilon", 1e-8, 1e-7);
  const float decay = setting("decay", 0.05, 0.2);
  c.stream();

  // Written as old + (1 - beta) * (sample - old), an average rounds differently: allow for both.
  const auto average = [](double beta, double old, Approx sample) {
    const Approx blended = Approx(beta) * old + (1 - beta) * sample;
    const Approx stepped = old + (1 - beta) * (sample - old);
    return Approx(blended.value, blended.error + stepped.error);
  };
  const auto new_mean = [=](Index i) { return average(beta1, mean[i], gradient[i]); };
  const auto new_square = [=](Index i) {
    return average(beta2, square[i], Approx(gradient[i]) * gradient[i]);
  };
  // The power may be taken in float, even by __powf.
  const auto warmed = [=](double beta) { return 1 - exp(log(Approx(beta)) * step); };
  c.expect(weights, [=](Index i) {
    const Approx m = new_mean(i) / warmed(beta1);
    const Approx s = new_square(i) / warmed(beta2);
    const Approx root = s.value == 0 ? 0 : sqrt(s);
    Sum terms;
    terms += weights[i];
    terms += -(Approx(rate) * m / (root + epsilon));
    terms += -(Approx(rate) * decay * weights[i]);
    return terms.total(3);
  });
  c.expect(mean, new_mean);
  c.expect(square, new_square);
}

void cases(Cases& cases) {
  int step = 0;
  for (const int n : ragged_lengths()) cases.add(adamw, n, step++ % 5 + 1, 1);
  cases.add(adamw, 300, 100'000, 1);
  cases.add([](Case& c) {
    adamw(c, 300, 2, 1e-7);
    c.note("gradients so small that epsilon matters");
  });
}

const Registration registration({.name = "adamw", .cases = cases});

}  // namespace
}  // namespace workbook
