// Deals a grid's blocks out to the workers. A worker runs one block at a time, and takes on another
// beside it only if that one seems to wait for a block that has not started.

#include <algorithm>
#include <atomic>
#include <list>
#include <thread>

#include "simulator/runtime/fast/block.hpp"
#include "simulator/runtime/fast/fast.hpp"
#include "simulator/runtime/fast/floor.hpp"
#include "simulator/runtime/fast/helpers.hpp"
#include "simulator/runtime/fast/shared_memory.hpp"
#include "simulator/runtime/report/faults.hpp"
#include "simulator/runtime/report/words.hpp"

namespace sim::fast {

bool kernel_is_known = false;

namespace {

// How many turns may pass with no block finishing before a worker takes on another.
constexpr int kVainTurns = 64;

// Blocks are claimed several at a time, so that workers seldom contend for the counter.
constexpr std::uint64_t kMostBlocksPerClaim = 16;
constexpr std::uint64_t kLeastClaimsPerWorker = 16;

struct Tallies {
  std::atomic<std::uint64_t> claimed_blocks = 0;
  std::atomic<std::size_t> extra_warps = 0;  // Those of blocks beyond each worker's first.
  std::atomic<std::uint64_t> grid_barrier_arrivals = 0;
  std::atomic<bool> a_block_has_left = false;  // Only kept for a cooperative launch.
};
Tallies* tallies = nullptr;

class Worker {
 public:
  void run() {
    forget_shared_in_use();
    int vain_turns = 0;
    while (!is_stopped()) {
      const bool wants_more =
          resident_.empty() || launch_.config.cooperative || vain_turns >= kVainTurns;
      if (wants_more && admit_block()) vain_turns = 0;
      if (resident_.empty()) return;

      for (auto block = resident_.begin(); block != resident_.end() && !is_stopped();) {
        const auto this_one = block++;
        vain_turns = give_turn(this_one) ? 0 : vain_turns + 1;
      }
      if (vain_turns > 0) std::this_thread::yield();
    }
  }

 private:
  using Blocks = std::list<Block>;

  bool has_unstarted_block() {
    if (next_ == end_) {
      next_ = std::min(tallies->claimed_blocks.fetch_add(claim_), launch_.blocks());
      end_ = std::min(next_ + claim_, launch_.blocks());
    }
    return next_ < end_;
  }

  bool admit_block() {
    if (!has_unstarted_block()) return false;
    if (spare_.empty()) spare_.emplace_back(launch_.config.block);
    if (!resident_.empty()) {
      if (tallies->extra_warps >= device::kMaxResidentWarps) return false;
      tallies->extra_warps += spare_.front().warps.size();
    }
    resident_.splice(resident_.end(), spare_, spare_.begin());
    resident_.back().begin(next_++);
    return true;
  }

  // Returns whether the block finished.
  bool give_turn(Blocks::iterator block) {
    if (shared_owner_ != &*block) {
      if (shared_owner_ != nullptr) save_shared(shared_owner_->saved_shared);
      restore_shared(block->saved_shared);
      shared_owner_ = &*block;
    }
    if (!run_turn(*block)) return false;

    shared_owner_ = nullptr;
    block->saved_shared.clear();
    spare_.splice(spare_.begin(), resident_, block);
    if (!resident_.empty()) tallies->extra_warps -= block->warps.size();
    if (launch_.config.cooperative) tallies->a_block_has_left = true;
    return true;
  }

  const Launch& launch_ = *current.launch;
  const std::uint64_t claim_ = std::clamp<std::uint64_t>(
      launch_.blocks() / count_workers() / kLeastClaimsPerWorker, 1, kMostBlocksPerClaim);
  std::uint64_t next_ = 0;  // The blocks that it has claimed and not started.
  std::uint64_t end_ = 0;
  Blocks resident_;
  Blocks spare_;
  Block* shared_owner_ = nullptr;
  Fibers fibers_;
};

void work() { Worker().run(); }

[[noreturn]] void stop_for_missing_block(Caller from) {
  const Thread& thread = step_forward();
  report({.kind = FaultKind::kBarrier,
          .site = thread.site(from),
          .title = "not every block reaches a grid barrier in " + kernel_name(),
          .message = thread_name(thread) + " waits here for a block that has finished",
          .advice = "Every thread of the grid must take part in each grid.sync()."});
  stop_kernel(cudaErrorLaunchTimeout);
}

}  // namespace

void run_grid() {
  Tallies fresh;
  tallies = &fresh;
  work();
  dismiss_helpers();
  tallies = nullptr;
  kernel_is_known = false;
  close_launch();
}

void kernel_entered() {
  kernel_is_known = true;
  call_helpers(work, current.launch->blocks() - 1);
}

// The first thread to arrive waits for the other blocks, and the rest wait for that thread.
void grid_barrier(Caller from) {
  const bool speaks_for_block = here.block->open_ballot.voters == 0;
  fast::block_barrier(BarrierVote::kNone, false);
  if (speaks_for_block) {
    const std::uint64_t everyone = ++here.block->grid_barriers * current.launch->blocks();
    for (++tallies->grid_barrier_arrivals; tallies->grid_barrier_arrivals < everyone; doze()) {
      // A block that has passed this barrier may rightly leave, so the count is read again.
      if (tallies->a_block_has_left && tallies->grid_barrier_arrivals < everyone) {
        stop_for_missing_block(from);
      }
    }
  }
  fast::block_barrier(BarrierVote::kNone, false);
}

}  // namespace sim::fast
