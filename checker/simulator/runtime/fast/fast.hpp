// The engine of --fast. It sees no accesses, so the program can be optimised, and it spreads blocks
// over the host's threads. The checked engine's entry points hand over to these functions.
#pragma once

#include <driver_types.h>
#include <sim/abi.h>

#include <string_view>

#include "simulator/runtime/engine/grid.hpp"

namespace sim::fast {

// Whether the caller is a kernel's thread in this engine.
[[gnu::tls_model("initial-exec")]] inline constinit thread_local bool in_kernel = false;

// Runs current.launch to its end.
void run_grid();

// Until its first thread has entered the kernel a launch may yet be refused, and so runs alone.
void kernel_entered();

// The rest is for a kernel's threads.

int block_barrier(BarrierVote vote, bool predicate);
void grid_barrier(Caller from);

int this_lane();

// Waits for the live lanes of `mask`. Returns those that came.
LaneMask meet(LaneMask mask, std::uint64_t offer);
std::uint64_t offer_of(int lane);  // At the last meeting.
LaneMask ballot(LaneMask mask, bool predicate);
LaneMask warp_gather(LaneMask mask, const void* mine, std::size_t bytes, void* all);

// Waits until no lane of the warp can go further. Returns those that have come to the same place.
LaneMask regroup(Caller at);

// A thread that does many of these may be waiting for another, which must then get a turn.
enum class Effort { kStep = 1, kVainAtomic = 64 };
void spend(Effort effort);

void* shared_storage(const Variable& variable);

// Keeps the text until the launch ends, to put it in the order of the blocks. Returns false if it
// is to be passed on now.
bool holds_back(std::string_view text);

// For a thread that is about to stop the kernel or end the program. It shuts out the other workers,
// and dresses the thread as the checked engine's running one, which is what reports speak of.
Thread& step_forward();

[[noreturn]] void stop_kernel(cudaError_t error);
[[noreturn]] void stop_for_crash(int signal);

}  // namespace sim::fast
