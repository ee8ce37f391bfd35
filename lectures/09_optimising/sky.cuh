// The problem that all nine steps solve, and the main() that they share.
//
// Each pair of dishes in a radio telescope measures one ripple of the sky's brightness, called a
// visibility. A pixel is the mean of all the ripples in its direction (l, m, n):
//
//   phase = 2 pi (u l + v m + w n)        pixel = mean of (re cos(phase) - im sin(phase))
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "buffer.cuh"
#include "check.cuh"
#include "image.h"
#include "options.cuh"
#include "timer.cuh"
#include "workbook.cuh"

constexpr double kTwoPi = 6.283185307179586;
constexpr int kThreads = 256;
constexpr int kVisibilities = kOnSimulator ? 300 : 8192;

template <typename Real>
struct Visibility {
  Real u, v, w;  // From one dish to the other, in wavelengths.
  Real re, im;   // What the pair measured: a complex number.
};

template <typename Real>
struct Direction {
  Real l, m, n;  // A unit vector, less the one to the middle of the picture.
};

// Where a pixel of a size x size picture looks. The picture is half a radian wide.
template <typename Real>
__host__ __device__ Direction<Real> direction_of(int pixel, int size) {
  const int column = pixel % size - size / 2;
  const int row = pixel / size - size / 2;
  const Real l = Real(column) / Real(2 * size);
  const Real m = Real(row) / Real(2 * size);
  // This is sqrt(1 - r2) - 1, put so that two numbers near 1 are not subtracted.
  const Real r2 = l * l + m * m;
  return {l, m, -r2 / (1 + std::sqrt(1 - r2))};
}

inline double phase_of(const Visibility<double>& vis, const Direction<double>& to) {
  return kTwoPi * (vis.u * to.l + vis.v * to.m + vis.w * to.n);
}

// The made-up sky has seven sources, each of brightness 1, laid out like the Plough.
inline std::vector<int> source_pixels(int size) {
  constexpr int kPercent[][2] = {{10, 42}, {26, 32}, {39, 38}, {54, 46},
                                 {59, 62}, {83, 64}, {88, 43}};
  std::vector<int> pixels;
  for (const auto& [x, y] : kPercent) pixels.push_back(y * size / 100 * size + x * size / 100);
  return pixels;
}

// What `count` pairs of dishes, scattered at random, would measure of that sky.
inline std::vector<Visibility<double>> observe(int size, int count) {
  const float spread = 0.2f * size;  // A wider telescope sees finer detail.
  const std::vector<float> first = random_floats(3 * count, 1, -spread, spread);
  const std::vector<float> second = random_floats(3 * count, 2, -spread, spread);
  const auto apart = [&](int i) { return double(first[i]) - second[i]; };
  const std::vector<int> sources = source_pixels(size);

  std::vector<Visibility<double>> visibilities;
  for (int k = 0; k < count; ++k) {
    Visibility<double> vis{apart(3 * k), apart(3 * k + 1), apart(3 * k + 2), 0, 0};
    for (const int source : sources) {
      const double phase = phase_of(vis, direction_of<double>(source, size));
      vis.re += std::cos(phase);
      vis.im -= std::sin(phase);
    }
    visibilities.push_back(vis);
  }
  return visibilities;
}

// The worst error against the CPU's sum in double, or NaN if any pixel is not a number. The whole
// picture would take the CPU minutes, so it does the sources, the last pixel and some 200 others.
template <typename Real>
double largest_error(const std::vector<Real>& image, int size,
                     const std::vector<Visibility<double>>& visibilities) {
  const auto is_finite = [](Real value) { return std::isfinite(value); };
  if (!std::all_of(image.begin(), image.end(), is_finite)) return NAN;

  std::vector<int> sample = source_pixels(size);
  const int pixels = size * size;
  for (int pixel = pixels - 1; pixel >= 0; pixel -= pixels / 200 | 1) sample.push_back(pixel);

  double largest = 0;
  for (const int pixel : sample) {
    const Direction<double> to = direction_of<double>(pixel, size);
    double sum = 0;
    for (const Visibility<double>& vis : visibilities) {
      const double phase = phase_of(vis, to);
      sum += vis.re * std::cos(phase) - vis.im * std::sin(phase);
    }
    largest = std::max(largest, std::abs(image[pixel] - sum / visibilities.size()));
  }
  return largest;
}

template <typename Real>
void write_sky(const std::vector<Real>& image, int size) {
  Image picture{size, size, 1, {}};
  for (const double brightness : image) {
    // The square root brings out the faint ripples that are left between the sources.
    picture.pixels.push_back(255 * std::sqrt(std::clamp(brightness, 0.0, 1.0)));
  }
  save_image("sky.png", picture);
}

// Makes the picture with launch(visibilities, count, image, size), then checks, times and saves it.
template <typename Real, typename Launch>
int run_step(int argc, char** argv, Launch launch) {
  constexpr int kSmallest = 16;  // In less room, the sources fall on top of each other.
  const int size = std::max(size_option(argc, argv, {1024, 64, 4096}), kSmallest);
  const int count = kVisibilities;
  const std::vector<Visibility<double>> exact = observe(size, count);
  std::vector<Visibility<Real>> rounded;
  rounded.reserve(exact.size());
  for (const auto& [u, v, w, re, im] : exact) {
    rounded.push_back({Real(u), Real(v), Real(w), Real(re), Real(im)});
  }
  const DeviceBuffer<Visibility<Real>> visibilities(rounded);
  DeviceBuffer<Real> image(std::vector<Real>(size * size, NAN));  // A missed pixel will show.

  const auto make_image = [&] { launch(visibilities.data(), count, image.data(), size); };
  make_image();
  CHECK_CUDA(cudaGetLastError());
  const std::vector<Real> result = image.to_host();

  const double error = largest_error(result, size, exact);
  std::printf("%d x %d pixels from %d visibilities\n", size, size, count);
  std::printf("error: %.1e of a source's brightness\n", error);
  if (!kOnSimulator) std::printf("time: %.2f ms\n", median_ms(make_image, 7));

  // Rounding a float loses more of a larger phase, and phases grow with the picture.
  const bool right = error <= (sizeof(Real) == sizeof(double) ? 1e-11 : 1e-5 + 1e-7 * size);
  if (right) write_sky(result, size);
  return verdict(right);
}
