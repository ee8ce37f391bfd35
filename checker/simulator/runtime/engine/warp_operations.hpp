// Shuffles, votes and __syncwarp: operations for which lanes wait for one another.
#pragma once

#include "simulator/runtime/engine/grid.hpp"

namespace sim {

// Carries out each operation whose live lanes have all arrived.
void complete_operations(Warp& warp);

}  // namespace sim
