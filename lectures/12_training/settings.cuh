// What the network and its twin have in common: sizes, first weights, and the optimiser's settings.
#pragma once

#include <array>
#include <cmath>
#include <vector>

#include "check.cuh"
#include "digits.cuh"

constexpr int kWidth = 32;     // Numbers that describe one picture.
constexpr int kMemories = 16;  // Patterns that the network can learn to recognise.
constexpr float kNormEpsilon = 1e-5f;

enum Parameter { kEmbed, kKeys, kBias, kValues, kGain, kReadout, kParameters };

struct Shape {
  const char* name;
  int rows;
  int cols;
};

constexpr std::array<Shape, kParameters> kShapes = {{
    {"embed", kPixels, kWidth},
    {"keys", kWidth, kMemories},
    {"bias", 1, kMemories},
    {"values", kMemories, kWidth},
    {"gain", 1, kWidth},
    {"readout", kWidth, kClasses},
}};

// A matrix starts random, or all its columns would learn the same. The longer the sums that it
// makes, the smaller it starts.
inline std::vector<float> first_weights(int parameter) {
  const Shape shape = kShapes[parameter];
  if (parameter == kBias) return std::vector<float>(shape.cols, 0);
  if (parameter == kGain) return std::vector<float>(shape.cols, 1);
  const float limit = 1 / std::sqrt(float(shape.rows));
  return random_floats(shape.rows * shape.cols, parameter, -limit, limit);
}

constexpr float kBeta1 = 0.8f;
constexpr float kBeta2 = 0.99f;
constexpr float kAdamEpsilon = 1e-6f;
constexpr float kDecay = 0.1f;

// Long strides at first, and shorter ones as the weights near their place. Steps count from 1.
inline float rate_at(int step) { return 0.03f / (1 + step / 50.0f); }
