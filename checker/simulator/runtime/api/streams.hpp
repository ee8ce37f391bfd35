// Streams and events, and how work is put into a stream.
#pragma once

#include <chrono>
#include <map>

#include "simulator/runtime/api/calls.hpp"
#include "simulator/runtime/api/work.hpp"
#include "simulator/runtime/engine/timeline.hpp"

namespace sim {

struct Capture;

// Where a stream or an event stands in a graph that is being captured.
struct CapturePoint {
  std::shared_ptr<Capture> capture;
  std::vector<cudaGraphNode_t> nodes;  // Those that the next node must come after.

  bool is_active() const;
};

}  // namespace sim

struct CUstream_st {
  sim::StreamId id;
  bool blocking;  // Whether it takes turns with the default stream.
  sim::Clock clock;
  sim::CapturePoint captured;
  std::map<cudaStreamAttrID, cudaStreamAttrValue> attributes;
};

struct CUevent_st {
  bool timed;
  bool recorded = false;
  sim::Clock clock;
  std::chrono::steady_clock::time_point when;
  sim::CapturePoint captured;

  void record(const sim::Clock& reached) {
    *this = {timed, true, reached, std::chrono::steady_clock::now()};
  }
};

namespace sim {

using Stream = CUstream_st;
using Event = CUevent_st;

// Null if the handle is not, or is no longer, that of a stream.
Stream* find_stream(cudaStream_t handle);
Stream& default_stream();
StreamId new_stream_id();

// A call of the API that is about one stream.
cudaError_t with_stream(cudaStream_t handle, auto body) {
  return api_call([&] {
    Stream* const stream = find_stream(handle);
    return stream != nullptr ? body(*stream) : cudaErrorInvalidResourceHandle;
  });
}

// Makes the stream come after all that the default stream's rules put before its next work.
void catch_up(Stream& stream);
void note_progress(const Stream& stream);

// Runs the work after all that the clock holds, and advances the clock.
cudaError_t run_work(const Work& work, StreamId stream, Clock& clock,
                     cudaGraphExec_t graph = nullptr);

// Runs or captures the work, unless it was refused. A bad handle is reported.
cudaError_t submit(cudaStream_t handle, Prepared prepared);

cudaError_t wait_for(const Clock& clock);
cudaError_t wait_for_stream(cudaStream_t handle);
cudaError_t wait_for_device();

}  // namespace sim
