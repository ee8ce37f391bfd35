// A block, as one worker runs it. A thread runs until it ends or has to wait, and only one that
// waits keeps a fiber to itself. So a kernel without barriers or shuffles is a plain loop.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "simulator/runtime/engine/grid.hpp"

namespace sim::fast {

struct Lane {
  Context context = nullptr;  // Null unless it waits.
  uint3 index{};
  int patience = 0;             // The effort that it may spend before others get a turn.
  const Frame* base = nullptr;  // The outermost frame of its fiber.
  std::uint64_t position = 0;   // Where it regroups.
};

// A live lane is running, or is in one of the five masks that follow `live`.
struct Warp {
  std::array<Lane, kWarpSize> lanes;
  LaneMask present = 0;
  LaneMask live = 0;
  LaneMask ready = 0;
  LaneMask at_barrier = 0;
  LaneMask meeting = 0;
  LaneMask regrouping = 0;
  LaneMask dozing = 0;

  std::array<LaneMask, kWarpSize> masks{};
  std::array<std::uint64_t, kWarpSize> offers{};

  // The outcome of the last meetings. It stands until all who were there have run again.
  LaneMask released = 0;
  std::array<std::uint64_t, kWarpSize> results{};
};

struct Ballot {
  int voters = 0;
  int yes = 0;
};

struct Block {
  explicit Block(dim3 size);
  void begin(std::uint64_t its_id);

  std::uint64_t id = 0;
  std::vector<Warp> warps;
  Ballot open_ballot;  // At the barrier at which its threads are gathering.
  Ballot last_ballot;
  std::uint64_t grid_barriers = 0;
  std::vector<std::byte> saved_shared;
};

// What this thread of the host is running.
struct Here {
  Block* block = nullptr;
  Warp* warp = nullptr;
  Lane* lane = nullptr;
  int lane_number = 0;
  Context home = nullptr;  // Where run_turn waits.
};
[[gnu::tls_model("initial-exec")]] inline constinit thread_local Here here;

// The fibers of one worker, for one launch.
class Fibers {
 public:
  Fibers();
  Fibers(const Fibers&) = delete;
  Fibers& operator=(const Fibers&) = delete;
  ~Fibers();

  Context take();
  Context& room_for_idle() { return idle_.emplace_back(); }

 private:
  std::vector<Context> idle_;
  std::vector<Address> stacks_;  // A warp's worth each.
  std::size_t made_ = 0;
};

// Runs the block until it has finished, which is returned, or until only dozing threads are left.
bool run_turn(Block& block);

// Lets everything else that this worker has run first.
void doze();

// Ends the turn for good.
[[noreturn]] void abandon_turn();

}  // namespace sim::fast
