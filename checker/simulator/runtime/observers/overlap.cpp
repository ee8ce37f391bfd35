#include "simulator/runtime/observers/overlap.hpp"

#include <map>
#include <string>
#include <vector>

#include "simulator/runtime/engine/grid.hpp"
#include "simulator/runtime/engine/timeline.hpp"
#include "simulator/runtime/observers/counts.hpp"

namespace sim::overlap {
namespace {

struct Copy {
  Time start;
  Site site;
  Count direction;
  std::size_t bytes;
};

struct LaunchedKernel {
  Time start;
  std::string name;
};

// Whoever has waited for an operation has waited for all before it in its stream. So a stream's
// latest kernel speaks for the others, and its unordered copies are always its latest.
std::map<StreamId, LaunchedKernel> latest_kernels;
std::map<StreamId, std::vector<Copy>> uncounted_copies;

bool may_still_be_running(Time start) { return !underway->viewpoint.has_waited_for(start); }

void forget_what_the_host_waited_for() {
  const Viewpoint& host = host_viewpoint();
  std::erase_if(latest_kernels,
                [&](const auto& entry) { return host.has_waited_for(entry.second.start); });
  std::erase_if(uncounted_copies, [&](const auto& entry) {
    return entry.second.empty() || host.has_waited_for(entry.second.back().start);
  });
}

}  // namespace

void on_launch() {
  forget_what_the_host_waited_for();
  const std::string& kernel = current.launch->kernel->instance;
  latest_kernels[underway->operation.stream] = {underway->operation.start, kernel};
  for (auto& [stream, copies] : uncounted_copies) {
    while (!copies.empty() && may_still_be_running(copies.back().start)) {
      counts::add(kernel, copies.back().site, copies.back().direction, copies.back().bytes);
      copies.pop_back();
    }
  }
}

void on_copy(const Buffer* to, const Buffer* from, std::size_t bytes) {
  if (to == nullptr || from == nullptr) return;
  const bool goes_in = from->memory == Memory::kPinned && !to->host_may_touch();
  const bool comes_out = to->memory == Memory::kPinned && !from->host_may_touch();
  if (!goes_in && !comes_out) return;

  forget_what_the_host_waited_for();
  const Operation& copy = underway->operation;
  const Count direction = goes_in ? Count::kOverlappedBytesToDevice : Count::kOverlappedBytesToHost;
  for (const auto& [stream, kernel] : latest_kernels) {
    if (!may_still_be_running(kernel.start)) continue;
    counts::add(kernel.name, copy.site, direction, bytes);
    return;
  }
  uncounted_copies[copy.stream].push_back({copy.start, copy.site, direction, bytes});
}

}  // namespace sim::overlap
