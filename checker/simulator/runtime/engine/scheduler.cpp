#include "simulator/runtime/engine/scheduler.hpp"

#include <unwind.h>

#include <algorithm>
#include <cstdlib>
#include <deque>
#include <map>
#include <memory>

#include "simulator/runtime/engine/blocks.hpp"
#include "simulator/runtime/fast/fast.hpp"
#include "simulator/runtime/observers/launches.hpp"
#include "simulator/runtime/program/names.hpp"
#include "simulator/runtime/report/ending.hpp"
#include "simulator/runtime/report/progress.hpp"

uint3 threadIdx;
uint3 blockIdx;
dim3 blockDim;
dim3 gridDim;

namespace sim {
namespace {

// More blocks than a warp has lanes, so that a look-back by a warp needs a second round.
constexpr std::size_t kMostBlocksAside = 40;

std::map<const void*, Kernel> kernels;

class GridRun {
 public:
  void run() {
    while (!stopped() && (next_ < launch_.blocks() || !waiting_.empty())) {
      admit_newcomers();
      while (!aside_.empty()) {
        std::unique_ptr<Block> youngest = std::move(aside_.back());
        aside_.pop_back();
        give_turn(std::move(youngest));
      }
      if (!can_admit()) release_grid_barrier();
      for (std::size_t turns = waiting_.size(); turns > 0; --turns) {
        std::unique_ptr<Block> block = std::move(waiting_.front());
        waiting_.pop_front();
        give_turn(std::move(block));
      }
    }
    for (auto& block : waiting_) retire_block(std::move(block));
  }

 private:
  std::size_t warps_in(std::size_t blocks) const {
    return blocks * ((launch_.threads_per_block() + kWarpSize - 1) / kWarpSize);
  }

  bool can_admit() const {
    return !stopped() && next_ < launch_.blocks() &&
           warps_in(waiting_.size() + aside_.size() + 1) <= device::kMaxResidentWarps;
  }

  // Goes on until the blocks that are already here may have something to do.
  void admit_newcomers() {
    while (can_admit() && aside_.size() < kMostBlocksAside &&
           warps_in(aside_.size()) < device::kMaxResidentWarps / 2) {
      const Turn turn = give_turn(admit_block(next_++));
      if (turn == (aside_.empty() ? Turn::kFinished : Turn::kWaiting)) return;
    }
  }

  Turn give_turn(std::unique_ptr<Block> block) {
    Turn turn = Turn::kFinished;
    if (!stopped()) {
      current.block = block.get();
      blockIdx = index_in(gridDim, block->id);
      restore_shared(std::move(block->saved_shared));
      events::turn_began(*block);
      turn = run_block(*block);
    }
    if (turn == Turn::kFinished) {
      progress::on_block_finished();
      give_up_shared();
      retire_block(std::move(block));
    } else {
      block->saved_shared = save_shared();
      block->was_set_aside = true;
      (turn == Turn::kWaiting ? waiting_ : aside_).push_back(std::move(block));
    }
    return turn;
  }

  void release_grid_barrier() {
    const auto has_arrived = [](const auto& block) { return block->at_grid_barrier; };
    if (stopped() || waiting_.empty()) return;
    if (!std::all_of(waiting_.begin(), waiting_.end(), has_arrived)) return;
    if (waiting_.size() < launch_.blocks()) {
      synchronisation::report_grid_barrier(*waiting_.front(), waiting_.size());
      launch_.error = cudaErrorLaunchTimeout;
    }
    for (auto& block : waiting_) block->at_grid_barrier = false;
    events::grid_barrier_passed();
  }

  Launch& launch_ = *current.launch;
  std::uint64_t next_ = 0;
  std::deque<std::unique_ptr<Block>> waiting_;  // For other blocks.
  std::deque<std::unique_ptr<Block>> aside_;    // Able to go on, but letting later blocks go first.
};

void wait_at_barrier(Caller from, bool vote) {
  Thread& thread = device_thread("a barrier");
  thread.vote = vote;
  current.warp->at_barrier |= lane_bit(thread.lane());
  pause(thread, from);
}

// When the first thread of the launch has come to `pc`, in the kernel.
void identify_kernel(const KernelInfo& info, Address pc) {
  Kernel& kernel = kernel_at(_Unwind_FindEnclosingFunction(pointer_to(pc)));
  kernel.name = info.name;
  if (kernel.instance.empty()) kernel.instance = instance_name(info);
  kernel.max_threads = info.max_threads;
  if (const cudaError_t error = launches::check_fit(kernel)) stop_kernel(error);
  current.launch->kernel = &kernel;
}

void run_checked_grid() {
  dynamic_shared().bytes = current.launch->config.shared_bytes;
  dynamic_shared().shadow.last_write = 0;  // Its pages may be too few for the new size.
  progress::on_launch();
  events::launch_issued();
  GridRun().run();
  if (current.launch->kernel != nullptr) events::launch_ended();
}

}  // namespace

Kernel& kernel_at(const void* function) { return kernels[function]; }

cudaError_t run_grid(const LaunchConfig& config, const KernelCall& call, Site site) {
  Launch launch{config, call, site};
  current = {&launch};
  blockDim = config.block;
  gridDim = config.grid;
  unchecked ? fast::run_grid() : run_checked_grid();
  current = {};
  return launch.error;
}

void stop_kernel(cudaError_t error) {
  if (fast::in_kernel) fast::stop_kernel(error);
  current.launch->error = error;
  current.to_run = 0;
  run_next_lane(running->context);
  std::abort();  // Nothing resumes a thread of a stopped kernel.
}

Thread& device_thread(const char* what) {
  if (fast::in_kernel) return fast::step_forward();
  if (running == nullptr) launches::report_device_code_on_host(what);
  return *running;
}

void enter_kernel(const KernelInfo& info, const PointerParameter* parameters, int count) {
  const Caller from = caller();
  if (fast::in_kernel) {
    identify_kernel(info, from.pc);
    return fast::kernel_entered();
  }
  Thread& thread = device_thread("a kernel");
  if (thread.kernel_frame != nullptr) unsupported("calling one kernel from another");
  thread.kernel_frame = from.frame;

  Launch& launch = *current.launch;
  if (launch.kernel != nullptr) return claim_file_scope_shared();
  identify_kernel(info, from.pc);
  launch.parameters.assign(parameters, parameters + count);
  events::launch_began();
  claim_file_scope_shared();
}

int block_barrier(BarrierVote vote, bool predicate) {
  if (fast::in_kernel) return fast::block_barrier(vote, predicate);
  wait_at_barrier(caller(), predicate);
  return result_of(vote, current.block->votes, current.block->voters);
}

void grid_barrier() {
  const Caller from = caller();
  if (fast::in_kernel && current.launch->config.cooperative) return fast::grid_barrier(from);
  const Thread& thread = device_thread("a barrier");
  if (!current.launch->config.cooperative) {
    launches::report_grid_barrier_in_plain_launch(thread.site(from));
    stop_kernel(cudaErrorLaunchFailure);
  }
  current.block->barrier_spans_grid = true;
  wait_at_barrier(from, false);
}

bool on_device() { return running != nullptr || fast::in_kernel; }

bool turn_checks_off() {
  watch_for_the_end();
  return unchecked = true;
}

bool checks_are_off() { return unchecked; }

}  // namespace sim
