// Two accesses to one place, at least one a write, that nothing orders. They are found whichever
// came first in this run, so no unlucky schedule is needed.
#pragma once

#include "simulator/runtime/engine/requests.hpp"
#include "simulator/runtime/observers/ordering.hpp"

namespace sim::races {

void on_launch();
void on_launch_end();

void on_atomic(const Thread& thread, AtomicOp op, const Buffer& buffer, Address address);

void check_access(const Thread& thread, const Access& access);

// Most accesses of a tiled kernel are plain reads of one cell of a shared array that was last
// written before the last barrier. Those need only a stamp. Returns false for any other.
[[gnu::always_inline]] inline bool stamp_shared_read(const Thread& thread, const Access& access) {
  if (access.use != Use::kRead || access.buffer->memory != Memory::kShared) return false;
  Shadow& shadow = access.buffer->shadow;
  if (shadow.last_write == 0 || shadow.last_write >= ordering::block_order->barrier) return false;
  const std::size_t offset = access.offset();
  ShadowPage& page = shadow.pages[offset / ShadowPage::kBytes];
  if (!page.is_one_cell(offset, access.bytes)) return false;
  Cell& reads = page.make(Touch::kRead)[offset % ShadowPage::kBytes >> page.cell_shift()];
  const bool supersedes = ordering::follows_in_block(thread, reads[0], Touch::kRead);
  reads[supersedes ? 0 : 1] = {now, access.site, thread.id};
  return true;
}

[[gnu::always_inline]] inline void on_access(const Thread& thread, const Access& access) {
  if (!stamp_shared_read(thread, access)) check_access(thread, access);
}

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
