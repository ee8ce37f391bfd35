#include "simulator/runtime/engine/timeline.hpp"

#include <sim/abi.h>

#include <algorithm>
#include <deque>
#include <map>

#include "simulator/runtime/memory/buffers.hpp"

namespace sim {
namespace {

Viewpoint host;

// The operations since the oldest that the host has not waited for, and their starts by stream.
std::deque<Operation> history;
std::map<StreamId, std::vector<Time>> starts;

// The start of the oldest operation that the clock does not cover.
Time settled_for(const Clock& clock) {
  Time settled = UINT32_MAX;
  for (const auto& [stream, times] : starts) {
    const auto first = std::lower_bound(times.begin(), times.end(), clock[stream]);
    if (first != times.end()) settled = std::min(settled, *first);
  }
  return settled;
}

}  // namespace

Time tick() {
  if (now == UINT32_MAX - 1) unsupported("a run with four billion blocks and barriers");
  return ++now;
}

void Clock::set(StreamId stream, Time time) {
  if (stream >= times_.size()) times_.resize(stream + 1);
  times_[stream] = time;
}

void Clock::join(const Clock& other) {
  for (StreamId stream = 0; stream < other.times_.size(); ++stream) {
    if (other[stream] > (*this)[stream]) set(stream, other[stream]);
  }
}

bool Viewpoint::has_waited_for(Time time) const {
  return time < settled || time < clock[operation_at(time).stream];
}

const Viewpoint& host_viewpoint() { return host; }

void host_waits_for(const Clock& clock) {
  host.clock.join(clock);
  host.settled = settled_for(host.clock);
  while (!history.empty() && history.front().start < host.settled) history.pop_front();
  std::erase_if(starts,
                [](const auto& entry) { return entry.second.back() < host.clock[entry.first]; });
}

OperationScope::OperationScope(Operation operation, Clock& stream_clock)
    : stream_clock_(stream_clock) {
  operation.start = tick();
  starts[operation.stream].push_back(operation.start);
  history.push_back(operation);
  host.settled = std::min(host.settled, operation.start);

  stream_clock.join(host.clock);
  state_ = {std::move(operation), {stream_clock, settled_for(stream_clock)}};
  underway = &state_;
}

OperationScope::~OperationScope() {
  stream_clock_.set(state_.operation.stream, tick());
  underway = nullptr;
  close_buffers();
}

const Operation& operation_at(Time time) {
  return *std::prev(std::partition_point(history.begin(), history.end(),
                                         [time](const auto& each) { return each.start <= time; }));
}

}  // namespace sim
