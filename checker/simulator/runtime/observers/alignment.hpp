// Whether a card would refuse an access for its alignment. The instrumentation gives the size of an
// access but not its type, so for 8 and 16 bytes that takes some working out.
#pragma once

#include "simulator/runtime/engine/requests.hpp"

namespace sim {

bool is_misaligned(const Thread& thread, const Access& access);

}  // namespace sim
