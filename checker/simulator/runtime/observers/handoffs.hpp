// Order that a kernel builds by hand. A fence notes what its thread comes after, a later strong
// write publishes that at its address, and a strong read of the address acquires it.
//
// Copying what is known at each step would take quadratic time, so knowledge is a node in a graph
// that only grows, and the graph is searched only when two accesses would otherwise race.
#pragma once

#include <cstdint>
#include <utility>

#include "simulator/runtime/engine/grid.hpp"
#include "simulator/runtime/memory/shadow.hpp"

namespace sim::handoffs {

using Knowledge = std::uint32_t;  // 0 is none.
using Channel = std::pair<Address, std::uint64_t>;

// The times before which it vouches for the accesses of its thread, warp and block.
struct Fence {
  std::uint32_t block = 0;
  std::uint16_t thread = 0;
  bool reaches_other_blocks = false;
  Time time = 0;
  Time barrier = 0;
  Time warp_time = 0;
  Time lanes_time = 0;
  LaneMask lanes = 0;
};

void clear();
bool in_use();

Knowledge join(Knowledge a, Knowledge b);
Knowledge release(const Fence& fence, Knowledge acquired, Knowledge released_before);
void publish(Channel channel, Knowledge released);
Knowledge acquire(Channel channel, std::uint32_t reader, Knowledge acquired_before);

// Whether a thread of `asking_block` with this knowledge comes after the access by `block`.
bool covers(Knowledge knowledge, std::uint64_t asking_block, std::uint64_t block, Stamp access);

}  // namespace sim::handoffs
