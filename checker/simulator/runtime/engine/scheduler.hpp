// Runs a grid, one block at a time, and passes control from one thread to the next.
#pragma once

#include "simulator/runtime/engine/events.hpp"
#include "simulator/runtime/engine/grid.hpp"
#include "simulator/runtime/engine/requests.hpp"

namespace sim {

// Returns the error that stopped the launch, if one did.
cudaError_t run_grid(const LaunchConfig& config, const KernelCall& call, Site site);

inline bool stopped() { return current.launch->error != cudaSuccess; }

// Ends the launch from within one of its threads.
[[noreturn]] void stop_kernel(cudaError_t error);

// The running thread, which must be there: `what` has no meaning in host code. Under --fast
// only a thread that goes on to stop the kernel may ask.
Thread& device_thread(const char* what);

inline Context scheduler_context = nullptr;

// Switches straight to the next lane of this step, or after the last back to the scheduler.
inline void run_next_lane(Context& from) {
  if (current.to_run == 0) {
    running = nullptr;
    switch_context(from, scheduler_context);
    return;
  }
  Thread& next = current.warp->lanes[first_lane(current.to_run)];
  current.to_run &= current.to_run - 1;
  running = &next;
  threadIdx = next.index;
  step_requests.begin_lane();
  switch_context(from, next.context);
}

// Ends the running thread's part in this step.
inline void pause(Thread& thread, Caller at) {
  thread.at = at;
  events::thread_paused();
  run_next_lane(thread.context);
}

}  // namespace sim
