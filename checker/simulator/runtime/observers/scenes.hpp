// What `report` needs in order to draw a race or an overrun. Each add_ function does nothing unless
// samples are wanted and the fault was kept.
#pragma once

#include <cstdint>
#include <string>

#include "simulator/runtime/observers/race_reports.hpp"
#include "simulator/runtime/observers/samples.hpp"

namespace sim::scenes {

void on_barrier(const Block& block);
void on_launch_end();

void add_race(Fault* fault, const std::string& element, races::Racer earlier, races::Racer later);
void add_stream_race(Fault* fault, const std::string& element, const Contender& earlier,
                     const Contender& later);

// The first call for a fault sets its scene, and later ones only widen it.
void add_overrun(Fault* fault, const Buffer& buffer, Address address);
void add_bad_index(Fault* fault, const std::string& array, std::int64_t length, std::int64_t index);

}  // namespace sim::scenes
