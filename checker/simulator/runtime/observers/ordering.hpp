// Which earlier accesses the running thread is sure to come after: the happens-before relation.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "simulator/runtime/engine/grid.hpp"
#include "simulator/runtime/memory/shadow.hpp"
#include "simulator/runtime/observers/handoffs.hpp"

namespace sim::ordering {

// For each lane, the time before which it comes after what each other lane did. Times only grow,
// so what an earlier block left here is harmless.
struct LaneClocks {
  Time whole_warp = 0;
  Time last_partial = 0;
  std::array<std::array<Time, kWarpSize>, kWarpSize> partial{};

  bool covers(int lane, int other, Time time) const {
    return time < whole_warp || (time < last_partial && time < partial[lane][other]);
  }
  void join(LaneMask lanes, bool is_whole_warp);
};

struct WarpOrder {
  LaneClocks writes;  // __syncwarp orders everything.
  LaneClocks reads;   // A shuffle or a vote only makes sure that earlier reads are done.
};

struct ThreadOrder {
  handoffs::Knowledge acquired = 0;  // What it has learnt from others.
  handoffs::Knowledge released = 0;  // What its next strong write will pass on.
};

struct BlockOrder {
  Time barrier = 0;  // The last one, or the block's start.
  Time turn = 0;     // When it last began to run.
  std::vector<WarpOrder> warps;
  std::vector<ThreadOrder> threads;
};

inline BlockOrder* block_order = nullptr;
inline Time launch_start = 0;
inline Time grid_barrier = 0;

void on_launch();
void on_turn(const Block& block);
void on_barrier(const Block& block);
void on_grid_barrier();
void on_warp_operation(const Warp& warp, LaneMask lanes, bool orders_memory);
void on_fence(const Thread& thread, FenceScope scope);
void on_strong_read(const Thread& thread, const Buffer& buffer, Address address);
void on_strong_write(const Thread& thread, const Buffer& buffer, Address address);

// The block that was running at a time within this launch.
std::uint64_t block_at(Time time);

// For a stamp that is known to be from the thread's own block.
[[gnu::always_inline]] inline bool follows_in_block(const Thread& thread, Stamp earlier,
                                                    Touch touch) {
  if (earlier.time < block_order->barrier || earlier.thread == thread.id) return true;
  if (earlier.thread / kWarpSize != thread.id / kWarpSize) return false;
  const WarpOrder& warp = block_order->warps[thread.id / kWarpSize];
  const LaneClocks& clocks = writes(touch) ? warp.writes : warp.reads;
  return clocks.covers(thread.lane(), earlier.thread % kWarpSize, earlier.time);
}

bool follows_earlier_turn(const Thread& thread, Stamp earlier, Touch touch);

// By streams, barriers and warp operations alone, which is quick to tell.
[[gnu::always_inline]] inline bool plainly_follows(const Thread& thread, Stamp earlier,
                                                   Touch touch) {
  return earlier.time >= block_order->turn ? follows_in_block(thread, earlier, touch)
                                           : follows_earlier_turn(thread, earlier, touch);
}

// By fences as well.
bool follows(const Thread& thread, Stamp earlier, Touch touch);

}  // namespace sim::ordering
