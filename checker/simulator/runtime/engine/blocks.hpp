// Runs one block: one warp at a time, and a warp's lanes in lockstep.
#pragma once

#include <cstdint>
#include <memory>

#include "simulator/runtime/engine/grid.hpp"

namespace sim {

std::unique_ptr<Block> admit_block(std::uint64_t id);
void retire_block(std::unique_ptr<Block> block);

// Why a block stopped running.
enum class Turn { kFinished, kWaiting, kSteppedAside };
Turn run_block(Block& block);

// Before a volatile store or an exchange. If blocks ran strictly in order, one that looks at its
// predecessors' flags would always find them finished, and half of its code would never be tried.
// So a block steps aside for later ones at its first such store to global memory.
void before_signal(Thread& thread, Address address, Caller from);

}  // namespace sim
