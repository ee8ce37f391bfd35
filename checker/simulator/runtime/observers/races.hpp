// Two accesses to one place, at least one a write, that nothing orders. They are found whichever
// came first in this run, so no unlucky schedule is needed.
#pragma once

#include "simulator/runtime/engine/requests.hpp"

namespace sim::races {

void on_launch();
void on_launch_end();
void on_access(const Thread& thread, const Access& access);
void on_atomic(const Thread& thread, AtomicOp op, const Buffer& buffer, Address address);

inline bool has_unsettled_writes = false;
void settle_writes();
inline void on_pause() {
  if (has_unsettled_writes) [[unlikely]]
    settle_writes();
}

// Whether a copy in another stream may still be at work on what a thread accesses.
void check_transfers(const Access& access);

// For the operation underway: a copy, a memset, or a stream-ordered allocation or release.
void on_transfer(Buffer& buffer, Rows rows, bool writes);

void on_host_access(Buffer& buffer, std::size_t offset, std::size_t bytes, bool writes);

}  // namespace sim::races
