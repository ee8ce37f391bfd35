// The start of each unit that is built for --fast, so that the runtime knows of that before any
// variable's constructor can take memory from it.
#pragma once

#ifdef __cplusplus
namespace sim {

__attribute__((visibility("default"))) bool turn_checks_off();
[[maybe_unused]] static const bool kChecksTurnedOff = turn_checks_off();

}  // namespace sim
#endif
