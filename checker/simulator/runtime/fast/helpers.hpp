// The host threads that help with a launch. Whoever launches is worker 0, and never waits for a
// helper to wake, so a small launch may be over before any has joined.
#pragma once

#include <cstddef>

namespace sim::fast {

// Each worker's stacks take mappings, of which the system grants only so many.
inline constexpr std::size_t kMostWorkers = 16;

[[gnu::tls_model("initial-exec")]] inline constinit thread_local std::size_t worker_number = 0;

std::size_t count_workers();

// Up to `wanted` helpers each run the job once.
void call_helpers(void (*job)(), std::size_t wanted);

// Lets no more join, and waits for those that have.
void dismiss_helpers();

}  // namespace sim::fast
