// The order of work on the device. Every operation runs at once, when the host issues it; clocks
// record which operations a real card would have been obliged to finish first.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "simulator/runtime/program/sites.hpp"

namespace sim {

// Time advances at each event that orders accesses. What is stamped with a time before an event's
// came before that event. 0 is never.
using Time = std::uint32_t;
inline Time now = 1;
Time tick();

using StreamId = std::uint32_t;

// For each stream, the time before which its operations are known to have finished.
class Clock {
 public:
  Time operator[](StreamId stream) const { return stream < times_.size() ? times_[stream] : 0; }
  void set(StreamId stream, Time time);
  void join(const Clock& other);

 private:
  std::vector<Time> times_;
};

// A launch, a copy or the like.
struct Operation {
  std::string name;  // "the kernel scale", "cudaMemcpyAsync"
  Site site = 0;
  StreamId stream = 0;
  Time start = 0;
  const void* graph = nullptr;  // The executable, if this is one of its nodes.
};

// What an operation, or the host, may rely on.
struct Viewpoint {
  Clock clock;
  Time settled = UINT32_MAX;  // All that came before this has finished.

  bool has_waited_for(Time time) const;
};

const Viewpoint& host_viewpoint();
void host_waits_for(const Clock& clock);

// The operation that is running, if there is one.
struct Underway {
  Operation operation;
  Viewpoint viewpoint;
};
inline const Underway* underway = nullptr;

// Runs from construction to destruction, after what the stream's clock holds, and advances it.
class OperationScope {
 public:
  OperationScope(Operation operation, Clock& stream_clock);
  OperationScope(const OperationScope&) = delete;
  OperationScope& operator=(const OperationScope&) = delete;
  ~OperationScope();

 private:
  Underway state_;
  Clock& stream_clock_;
};

// For a time that the host has not yet waited for.
const Operation& operation_at(Time time);

}  // namespace sim
