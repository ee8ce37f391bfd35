#include "simulator/runtime/api/graphs.hpp"

#include <algorithm>
#include <map>
#include <vector>

#include "simulator/runtime/api/calls.hpp"
#include "simulator/runtime/api/handles.hpp"
#include "simulator/runtime/report/faults.hpp"

struct CUgraphNode_st {
  sim::Work work;
  sim::StreamId captured_in;
  std::set<std::size_t> after;
};

// A node comes after only nodes that stand before it.
struct CUgraph_st {
  std::vector<CUgraphNode_st> nodes;
};

// Its nodes run in streams of their own, one for each stream that was captured.
struct CUgraphExec_st {
  std::vector<CUgraphNode_st> nodes;
  std::map<sim::StreamId, sim::Stream> streams;
  sim::Clock last_launch;
};

namespace sim {

struct Capture {
  CUgraph_st graph;
  const Stream* origin = nullptr;
  bool blocking = false;
  bool spoilt = false;
  bool ended = false;
};

namespace {

std::vector<std::shared_ptr<Capture>> captures;
Handles<CUgraph_st> graphs;
Handles<CUgraphExec_st> executables;

void report_spoilt_capture(Site site, const std::string& message, const char* advice) {
  report({.kind = FaultKind::kLaunch,
          .site = site,
          .title = "the capture of a graph fails",
          .message = message,
          .advice = advice});
}

// Whether each node comes before the end of the stream in which the capture began.
bool is_joined(const CUgraph_st& graph, std::set<std::size_t> reached) {
  for (std::size_t node = graph.nodes.size(); node-- > 0;) {
    if (!reached.contains(node)) return false;
    reached.insert(graph.nodes[node].after.begin(), graph.nodes[node].after.end());
  }
  return true;
}

cudaError_t launch_graph(CUgraphExec_st& graph, Stream& stream) {
  catch_up(stream);
  stream.clock.join(graph.last_launch);
  const Clock start = stream.clock;
  std::vector<Clock> ends;
  ends.reserve(graph.nodes.size());
  cudaError_t result = cudaSuccess;
  for (const CUgraphNode_st& node : graph.nodes) {
    Stream& own = graph.streams.at(node.captured_in);
    own.clock.join(start);
    for (const std::size_t earlier : node.after) own.clock.join(ends[earlier]);
    if (const cudaError_t error = run_in(own, node.work)) result = error;
    ends.push_back(own.clock);
    stream.clock.join(own.clock);
  }
  graph.last_launch = stream.clock;
  note_progress(stream);
  return result;
}

}  // namespace

bool CapturePoint::is_active() const { return capture != nullptr && !capture->ended; }

bool is_capturing() { return !captures.empty(); }

cudaError_t capture_work(Stream& stream, Work work) {
  Capture& capture = *stream.captured.capture;
  if (capture.spoilt) return cudaErrorStreamCaptureInvalidated;
  capture.graph.nodes.push_back({std::move(work), stream.id, stream.captured.nodes});
  stream.captured.nodes = {capture.graph.nodes.size() - 1};
  return cudaSuccess;
}

cudaError_t join_capture(Stream& stream, const CapturePoint& event) {
  if (&stream == &default_stream()) return cudaErrorStreamCaptureImplicit;
  if (!stream.captured.is_active()) stream.captured = {event.capture};
  if (stream.captured.capture != event.capture) return cudaErrorStreamCaptureIsolation;
  stream.captured.nodes.insert(event.nodes.begin(), event.nodes.end());
  return cudaSuccess;
}

cudaError_t refuse_wait_in_capture() {
  for (const auto& capture : captures) capture->spoilt = true;
  report_spoilt_capture(current_site(), "the host waits for work that is only being recorded",
                        "Nothing runs during a capture. Wait after cudaGraphLaunch instead.");
  return cudaErrorStreamCaptureUnsupported;
}

bool spoil_blocking_captures(const Work& default_stream_work) {
  bool any = false;
  for (const auto& capture : captures) {
    if (capture->blocking) any = capture->spoilt = true;
  }
  if (any) {
    report_spoilt_capture(default_stream_work.site,
                          default_stream_work.name + " is put in the default stream",
                          "During a capture, give all work the stream that is being captured.");
  }
  return any;
}

}  // namespace sim

using namespace sim;

cudaError_t cudaStreamBeginCapture(cudaStream_t handle, cudaStreamCaptureMode /*mode*/) {
  return api_call([&] {
    Stream* const stream = find_stream(handle);
    if (stream == nullptr) return cudaErrorInvalidResourceHandle;
    if (stream == &default_stream()) {
      report_spoilt_capture(current_site(), "the default stream cannot be captured",
                            "Create a stream for it with cudaStreamCreate.");
      return cudaErrorStreamCaptureUnsupported;
    }
    if (stream->captured.is_active()) return cudaErrorIllegalState;
    captures.push_back(std::make_shared<Capture>(Capture{{}, stream, stream->blocking}));
    stream->captured = {captures.back()};
    return cudaSuccess;
  });
}

cudaError_t cudaStreamEndCapture(cudaStream_t handle, cudaGraph_t* graph) {
  return api_call([&] {
    Stream* const stream = find_stream(handle);
    if (stream == nullptr) return cudaErrorInvalidResourceHandle;
    if (graph == nullptr) return cudaErrorInvalidValue;
    *graph = nullptr;
    if (!stream->captured.is_active()) return cudaErrorIllegalState;
    if (stream->captured.capture->origin != stream) return cudaErrorStreamCaptureUnmatched;

    const auto [capture, last_nodes] = std::exchange(stream->captured, {});
    capture->ended = true;
    std::erase(captures, capture);
    if (capture->spoilt) return cudaErrorStreamCaptureInvalidated;
    if (!is_joined(capture->graph, last_nodes)) {
      report_spoilt_capture(
          current_site(), "another stream's work was never joined back",
          "Record an event at the end of that stream, and wait for it in this one.");
      return cudaErrorStreamCaptureUnjoined;
    }
    *graph = graphs.add(std::move(capture->graph));
    return cudaSuccess;
  });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t handle, cudaStreamCaptureStatus* status) {
  return api_call([&] {
    const Stream* const stream = find_stream(handle);
    if (stream == nullptr) return cudaErrorInvalidResourceHandle;
    if (!stream->captured.is_active()) return answer(status, cudaStreamCaptureStatusNone);
    return answer(status, stream->captured.capture->spoilt ? cudaStreamCaptureStatusInvalidated
                                                           : cudaStreamCaptureStatusActive);
  });
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, std::size_t* count) {
  return api_call([&] {
    if (!graphs.has(graph) || count == nullptr) return cudaErrorInvalidValue;
    for (std::size_t i = 0; nodes != nullptr && i < *count; ++i) {
      nodes[i] = i < graph->nodes.size() ? &graph->nodes[i] : nullptr;
    }
    *count = nodes != nullptr ? std::min(*count, graph->nodes.size()) : graph->nodes.size();
    return cudaSuccess;
  });
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* executable, cudaGraph_t graph,
                                 unsigned long long /*flags*/) {
  return api_call([&] {
    if (executable == nullptr || !graphs.has(graph)) return cudaErrorInvalidValue;
    *executable = executables.add({graph->nodes});
    auto& streams = (*executable)->streams;
    for (const CUgraphNode_st& node : graph->nodes) {
      if (!streams.contains(node.captured_in)) streams[node.captured_in] = {new_stream_id(), false};
    }
    return cudaSuccess;
  });
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* executable, cudaGraph_t graph,
                                 cudaGraphNode_t* /*error_node*/, char* /*log*/,
                                 std::size_t /*log_bytes*/) {
  return cudaGraphInstantiate(executable, graph);
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* executable, cudaGraph_t graph,
                                          unsigned long long flags) {
  return cudaGraphInstantiate(executable, graph, flags);
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t handle) {
  return api_call([&] {
    Stream* const stream = find_stream(handle);
    if (!executables.has(executable)) return cudaErrorInvalidValue;
    if (stream == nullptr) return cudaErrorInvalidResourceHandle;
    if (stream->captured.is_active()) return cudaErrorStreamCaptureUnsupported;
    return launch_graph(*executable, *stream);
  });
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable) {
  return api_call(
      [&] { return executables.remove(executable) ? cudaSuccess : cudaErrorInvalidValue; });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  return api_call([&] { return graphs.remove(graph) ? cudaSuccess : cudaErrorInvalidValue; });
}
