// How fast each of RoPE's pairs turns, in radians for each token.
#pragma once

#include <cmath>
#include <vector>

#include "host/model_files.h"

// Llama 3 was trained on short texts, and then stretched. Pairs that turned many times in such a
// text keep their speed, those that hardly turned are slowed, and those between get some of each.
inline double stretched(double frequency, const host::RopeStretch& stretch) {
  const double turns = stretch.original_positions * frequency / (2 * M_PI);
  if (turns >= stretch.high_frequency_factor) return frequency;
  if (turns <= stretch.low_frequency_factor) return frequency / stretch.factor;
  const double kept = (turns - stretch.low_frequency_factor) /
                      (stretch.high_frequency_factor - stretch.low_frequency_factor);
  return frequency * (kept + (1 - kept) / stretch.factor);
}

inline std::vector<float> rope_frequencies(const host::Config& config) {
  const int pairs = config.head_size / 2;
  std::vector<float> frequencies(pairs);
  for (int pair = 0; pair < pairs; ++pair) {
    double frequency = std::pow(config.rope_base, -double(pair) / pairs);
    if (config.rope_stretch) frequency = stretched(frequency, *config.rope_stretch);
    frequencies[pair] = float(frequency);
  }
  return frequencies;
}
