// Says how a long checked run is getting on, and ends one that is too large to check.
#pragma once

#include <cstdint>

namespace sim::progress {

void on_launch();
void on_block_finished();
void look_at_the_clock();

inline void on_step() {
  constexpr std::uint32_t kStepsPerLook = 1 << 14;  // About a hundredth of a second.
  static std::uint32_t steps = 0;
  if (++steps % kStepsPerLook == 0) look_at_the_clock();
}

}  // namespace sim::progress
