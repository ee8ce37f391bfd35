#include "simulator/runtime/api/streams.hpp"

#include <fmt/core.h>

#include "simulator/runtime/api/calls.hpp"
#include "simulator/runtime/api/graphs.hpp"
#include "simulator/runtime/api/handles.hpp"
#include "simulator/runtime/report/faults.hpp"

namespace sim {
namespace {

Stream legacy_stream{0, true};
Stream per_thread_stream{1, true};
StreamId next_stream_id = 2;
Handles<Stream> live_streams;
Handles<Event> live_events;

Clock all_work;
Clock blocking_work;

cudaError_t wait_for(const Clock& clock) {
  host_waits_for(clock);
  return hear_from_device();
}

cudaError_t wait_for_event(cudaEvent_t event) {
  if (!live_events.has(event)) return cudaErrorInvalidResourceHandle;
  return wait_for(event->clock);
}

}  // namespace

Stream* find_stream(cudaStream_t handle) {
  if (handle == nullptr || handle == cudaStreamLegacy) return &legacy_stream;
  if (handle == cudaStreamPerThread) return &per_thread_stream;
  return live_streams.has(handle) ? handle : nullptr;
}

Stream& default_stream() { return legacy_stream; }
StreamId new_stream_id() { return next_stream_id++; }

void catch_up(Stream& stream) {
  if (stream.blocking)
    stream.clock.join(&stream == &legacy_stream ? blocking_work : legacy_stream.clock);
}

void note_progress(const Stream& stream) {
  all_work.join(stream.clock);
  if (stream.blocking) blocking_work.join(stream.clock);
}

cudaError_t run_in(Stream& stream, const Work& work) {
  if (device_has_failed()) return cudaSuccess;
  catch_up(stream);
  cudaError_t result = cudaSuccess;
  {
    const OperationScope scope({work.name, work.site, stream.id}, stream.clock);
    result = work.run();
  }
  note_progress(stream);
  return result;
}

cudaError_t submit(cudaStream_t handle, Work work, FaultKind kind) {
  Stream* const stream = find_stream(handle);
  if (stream == nullptr) {
    report({.kind = kind,
            .site = work.site,
            .title = "work for a stream that does not exist",
            .message = fmt::format("{} was given a stream that was never created, or is destroyed",
                                   work.name),
            .advice = "Create it first with cudaStreamCreate, and destroy it last."});
    return cudaErrorInvalidResourceHandle;
  }
  if (stream->captured.is_active()) return capture_work(*stream, std::move(work));
  if (stream == &legacy_stream && spoil_blocking_captures(work)) {
    return cudaErrorStreamCaptureImplicit;
  }
  return run_in(*stream, work);
}

cudaError_t wait_for_stream(cudaStream_t handle) {
  Stream* const stream = find_stream(handle);
  if (stream == nullptr) return cudaErrorInvalidResourceHandle;
  if (stream->captured.is_active()) return refuse_wait_in_capture();
  if (stream == &legacy_stream) catch_up(*stream);
  return wait_for(stream->clock);
}

cudaError_t wait_for_device() { return wait_for(all_work); }

}  // namespace sim

using namespace sim;

// Streams

cudaError_t cudaStreamCreate(cudaStream_t* stream) {
  return cudaStreamCreateWithFlags(stream, cudaStreamDefault);
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return api_call([&] {
    if (stream == nullptr || flags > cudaStreamNonBlocking) return cudaErrorInvalidValue;
    *stream = live_streams.add({new_stream_id(), flags == cudaStreamDefault});
    return cudaSuccess;
  });
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int /*priority*/) {
  return cudaStreamCreateWithFlags(stream, flags);
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  if (least != nullptr) *least = 0;
  if (greatest != nullptr) *greatest = -5;
  return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return api_call(
      [&] { return live_streams.remove(stream) ? cudaSuccess : cudaErrorInvalidResourceHandle; });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return api_call([&] { return wait_for_stream(stream); });
}

// Work is always finished by the time that the host asks, and the answer is as good as a wait.
cudaError_t cudaStreamQuery(cudaStream_t stream) { return cudaStreamSynchronize(stream); }

cudaError_t cudaStreamWaitEvent(cudaStream_t handle, cudaEvent_t event, unsigned /*flags*/) {
  return api_call([&] {
    Stream* const stream = find_stream(handle);
    if (stream == nullptr || !live_events.has(event)) return cudaErrorInvalidResourceHandle;
    if (event->captured.is_active()) return join_capture(*stream, event->captured);
    if (stream->captured.is_active()) {
      return event->recorded ? cudaErrorStreamCaptureIsolation : cudaSuccess;
    }
    stream->clock.join(event->clock);
    note_progress(*stream);
    return cudaSuccess;
  });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* user_data) {
  return api_call([&] {
    const auto run = [=] {
      function(user_data);
      return cudaSuccess;
    };
    return submit(stream, {"a host function", current_site(), run}, FaultKind::kLaunch);
  });
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback,
                                  void* user_data, unsigned /*flags*/) {
  return api_call([&] {
    const auto run = [=] {
      callback(stream, cudaSuccess, user_data);
      return cudaSuccess;
    };
    return submit(stream, {"a callback", current_site(), run}, FaultKind::kLaunch);
  });
}

cudaError_t cudaDeviceSynchronize() {
  return api_call([] { return is_capturing() ? refuse_wait_in_capture() : wait_for_device(); });
}

// Events

cudaError_t cudaEventCreate(cudaEvent_t* event) {
  return cudaEventCreateWithFlags(event, cudaEventDefault);
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return api_call([&] {
    if (event == nullptr) return cudaErrorInvalidValue;
    *event = live_events.add({.timed = (flags & cudaEventDisableTiming) == 0});
    return cudaSuccess;
  });
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return api_call(
      [&] { return live_events.remove(event) ? cudaSuccess : cudaErrorInvalidResourceHandle; });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t handle) {
  return api_call([&] {
    Stream* const stream = find_stream(handle);
    if (stream == nullptr || !live_events.has(event)) return cudaErrorInvalidResourceHandle;
    event->captured = stream->captured;
    if (stream->captured.is_active()) return cudaSuccess;
    catch_up(*stream);
    event->recorded = true;
    event->clock = stream->clock;
    event->when = std::chrono::steady_clock::now();
    return cudaSuccess;
  });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return api_call([&] { return wait_for_event(event); });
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
