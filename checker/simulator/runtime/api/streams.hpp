// Streams and events, and how work is put into a stream.
#pragma once

#include <cuda_runtime_api.h>

#include <chrono>
#include <functional>
#include <memory>
#include <set>
#include <string>

#include "simulator/runtime/engine/timeline.hpp"

namespace sim {

struct Capture;

// Where a stream or an event stands in a graph that is being captured.
struct CapturePoint {
  std::shared_ptr<Capture> capture;
  std::set<std::size_t> nodes;  // Those that the next node must come after.

  bool is_active() const;
};

// Something for the device to do. It runs at once, or each time that a graph holding it does.
struct Work {
  std::string name;
  Site site;
  std::function<cudaError_t()> run;
};

}  // namespace sim

struct CUstream_st {
  sim::StreamId id;
  bool blocking;  // Whether it takes turns with the default stream.
  sim::Clock clock;
  sim::CapturePoint captured;
};

struct CUevent_st {
  bool timed;
  bool recorded = false;
  sim::Clock clock;
  std::chrono::steady_clock::time_point when;
  sim::CapturePoint captured;
};

namespace sim {

using Stream = CUstream_st;
using Event = CUevent_st;

// Null if the handle is not, or is no longer, that of a stream.
Stream* find_stream(cudaStream_t handle);
Stream& default_stream();
StreamId new_stream_id();

// Makes the stream come after all that the default stream's rules put before its next work.
void catch_up(Stream& stream);
void note_progress(const Stream& stream);

cudaError_t run_in(Stream& stream, const Work& work);

// Runs or captures the work. A bad handle is reported as a fault of the given kind.
cudaError_t submit(cudaStream_t handle, Work work, FaultKind kind);

cudaError_t wait_for_stream(cudaStream_t handle);
cudaError_t wait_for_device();

}  // namespace sim
