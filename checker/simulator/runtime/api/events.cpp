// Events: marks in a stream, which the host or another stream can wait for.

#include "simulator/runtime/api/capture.hpp"
#include "simulator/runtime/api/handles.hpp"
#include "simulator/runtime/api/streams.hpp"

namespace sim {
namespace {

Handles<Event> live_events;

}  // namespace

Prepared prepare_event(cudaGraphNodeType type, cudaEvent_t event) {
  if (!live_events.has(event)) return cudaErrorInvalidValue;
  return Work{.type = type, .name = "an event", .params = event};
}

}  // namespace sim

using namespace sim;

cudaError_t cudaEventCreate(cudaEvent_t* event) {
  return cudaEventCreateWithFlags(event, cudaEventDefault);
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  constexpr unsigned kKnown =
      cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess;
  return api_call([&] {
    const bool timed = (flags & cudaEventDisableTiming) == 0;
    if ((flags & ~kKnown) != 0 || (timed && (flags & cudaEventInterprocess) != 0)) {
      return cudaErrorInvalidValue;
    }
    return answer(event, live_events.add({timed}));
  });
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return api_call(
      [&] { return live_events.remove(event) ? cudaSuccess : cudaErrorInvalidResourceHandle; });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return cudaEventRecordWithFlags(event, stream, cudaEventRecordDefault);
}

// In a capture an event only makes edges, unless it is called external. Then it is a node.

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t handle, unsigned flags) {
  return with_stream(handle, [&](Stream& stream) {
    if (!live_events.has(event)) return cudaErrorInvalidResourceHandle;
    if (!stream.captured.is_active()) {
      catch_up(stream);
      event->record(stream.clock);
    } else if (flags == cudaEventRecordExternal) {
      return submit(handle, prepare_event(cudaGraphNodeTypeEventRecord, event));
    } else {
      event->captured = stream.captured;
    }
    return cudaSuccess;
  });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t handle, cudaEvent_t event, unsigned flags) {
  return with_stream(handle, [&](Stream& stream) {
    if (!live_events.has(event)) return cudaErrorInvalidResourceHandle;
    if (stream.captured.is_active() && flags == cudaEventWaitExternal) {
      return submit(handle, prepare_event(cudaGraphNodeTypeWaitEvent, event));
    }
    if (event->captured.is_active()) return join_capture(stream, event->captured);
    if (stream.captured.is_active()) {
      return event->recorded ? cudaErrorStreamCaptureIsolation : cudaSuccess;
    }
    stream.clock.join(event->clock);
    note_progress(stream);
    return cudaSuccess;
  });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return api_call([&] {
    if (!live_events.has(event)) return cudaErrorInvalidResourceHandle;
    if (!event->captured.is_active()) return wait_for(event->clock);
    refuse_wait_in_capture();
    return cudaErrorCapturedEvent;
  });
}

cudaError_t cudaEventQuery(cudaEvent_t event) { return cudaEventSynchronize(event); }

// The time is the simulator's own, which says nothing of a GPU's.
cudaError_t cudaEventElapsedTime(float* ms, cudaEvent_t start, cudaEvent_t stop) {
  return api_call([&] {
    if (ms == nullptr) return cudaErrorInvalidValue;
    for (cudaEvent_t event : {start, stop}) {
      if (!live_events.has(event) || !event->timed || !event->recorded) {
        return cudaErrorInvalidResourceHandle;
      }
    }
    *ms = std::chrono::duration<float, std::milli>(stop->when - start->when).count();
    return cudaSuccess;
  });
}
