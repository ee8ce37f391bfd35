// Stops for a debugger at a fault, on the stack of the thread that made it.
#pragma once

#include <cstdlib>

#include "simulator/environment.hpp"
#include "simulator/runtime/report/faults.hpp"

namespace sim::debugging {

// The functions below are only for a run in which this is true.
inline const bool is_on =
    std::getenv(kScoutVariable) != nullptr || std::getenv(kStopVariable) != nullptr;

void on_access(Site site);
void on_fault(const Report& report, const Fault& fault);
void on_host_crash(int signal);

}  // namespace sim::debugging
