#include "simulator/checks/races/messages.hpp"

#include <fmt/format.h>

#include "simulator/checks/races/extern_arrays.hpp"

namespace sim::checks {
namespace {

const char* past_tense(Touch touch) {
  if (!writes(touch)) return "read";
  return is_strong(touch) ? "updated" : "wrote";
}

}  // namespace

void RaceMessages::on_barrier(const machine::Barrier& barrier) {
  if (!context_.keeps_samples || barrier.arrivals.empty()) return;
  passed_barriers_.push_back(
      {context_.timeline.now(), barrier.arrivals.front().site, barrier.block.id});
}

void RaceMessages::on_launch_end(const machine::Grid&, const machine::Outcome&) {
  for (std::size_t i = 0; unfinished_scene_ != nullptr && i < its_racers_.size(); ++i) {
    machine::Site before = 0;
    machine::Site after = 0;
    for (const PassedBarrier& barrier : passed_barriers_) {
      if (barrier.block != its_racers_[i].block || after != 0) continue;
      (barrier.time <= its_racers_[i].stamp.time ? before : after) = barrier.site;
    }
    unfinished_scene_->contenders[i].barrier_before = context_.sites.place_of(device_site(before));
    unfinished_scene_->contenders[i].barrier_after = context_.sites.place_of(device_site(after));
  }
  unfinished_scene_ = nullptr;
  passed_barriers_.clear();
}

void RaceMessages::report(const Race& race) {
  if (!context_.log.is_news(FaultKind::kRace)) return;
  Diagnostic words =
      words_for(race, race.earlier.block == race.later.block ? "no barrier" : "no fixed order");
  words.advice = advice_for(race);
  Fault* const fault = context_.log.report(words);
  if (context_.keeps_samples) add_scene(*fault, race);
}

void RaceMessages::warn_of_stale_read(const Race& race) {
  if (!context_.log.is_news(FaultKind::kRace, Severity::kWarning)) return;
  Diagnostic words = words_for(race, "no end of a kernel");
  words.severity = Severity::kWarning;
  words.title = "__ldg reads what " + context_.names.kernel() + " has written";
  words.advice =
      "This usually works. But __ldg promises that the data does not change during the kernel, so "
      "it may give the old value, even after a barrier. Use a plain load.";
  context_.log.report(words);
}

void RaceMessages::warn_of_missing_acquire(const Race& race) {
  if (!context_.log.is_news(FaultKind::kRace, Severity::kWarning)) return;
  Diagnostic words = words_for(race, "only the writer's fence");
  words.severity = Severity::kWarning;
  words.advice =
      "This is common and usually works, but the reader may find an old value in its cache. Call "
      "__threadfence() after it has seen the flag, too.";
  context_.log.report(words);
}

void RaceMessages::warn_of_peek(const Race& race) {
  Diagnostic words = words_for(race, "no fixed order");
  words.severity = Severity::kWarning;
  words.advice =
      "The plain read may give an old value. That is harmless if it only saves an atomic, and the "
      "atomic's own result decides.";
  context_.log.report(words);
}

void RaceMessages::warn_of_mark(const Race& race) {
  Diagnostic words = words_for(race, "no fixed order");
  words.severity = Severity::kWarning;
  words.advice =
      "Every thread stores the same value there, and the result is the same whether the read comes "
      "before or after. It is still undefined in C++, unless both accesses are volatile or atomic.";
  context_.log.report(words);
}

Diagnostic RaceMessages::words_for(const Race& race, const char* between) {
  Names& names = context_.names;
  const View view = names.view_of(race.region, race.offset);
  const Racer& earlier = race.earlier;
  const Racer& later = race.later;
  return {.kind = FaultKind::kRace,
          .array = identity_of(race.region),
          .site = later.site(),
          .related = {earlier.site()},
          .title = fmt::format("race on {} in {}", view.name, names.kernel()),
          .message = fmt::format(
              "{} {} {} on {}, and {} {} it on {}, with {} between them",
              names.thread(earlier.stamp.thread, earlier.block), past_tense(earlier.touch),
              view.element_at(race.offset), context_.sites.line_of(earlier.site()),
              earlier.block == later.block ? names.thread(later.stamp.thread)
                                           : names.thread(later.stamp.thread, later.block),
              past_tense(later.touch), context_.sites.line_of(later.site()), between)};
}

const char* RaceMessages::advice_for(const Race& race) {
  const Racer& earlier = race.earlier;
  const Racer& later = race.later;
  const Place earlier_place = context_.sites.place_of(earlier.site());
  const Place later_place = context_.sites.place_of(later.site());
  const bool is_global = race.region.buffer != nullptr;
  if (is_strong(earlier.touch) && is_strong(later.touch)) {
    return std::max(earlier.touch, later.touch) >= Touch::kNarrowWrite
               ? "An atomic with the scope of a block or a cluster, such as atomicAdd_block, is "
                 "not atomic "
                 "beyond it. Use one with the scope of the device, such as atomicAdd."
               : "volatile does not make a read and a write one step, so an update can be lost. "
                 "Use an atomic such as atomicAdd.";
  }
  if (!is_global && earlier.block == later.block && context_.sites.is_cccls(earlier.site()) &&
      context_.sites.is_cccls(later.site())) {
    return "The library uses this storage in both calls. Put __syncthreads() before it is used "
           "again. "
           "Warps that work at the same time each need their own.";
  }
  const bool in_lockstep = race.is_volatile && earlier.block == later.block &&
                           earlier.stamp.thread / kWarpSize == later.stamp.thread / kWarpSize;
  if (race.kernel_takes_turns && is_global && earlier.block != later.block &&
      !is_strong(earlier.touch) && !is_strong(later.touch)) {
    return "A lock or a flag orders other accesses only if __threadfence(), or a release with the "
           "scope of the device, comes before the signal. __threadfence_block() and "
           "__syncthreads() do not reach other blocks.";
  }
  if (race.writer_read_too && earlier_place == later_place) {
    return "Two threads can read the same old value, and then one update is lost. Use an atomic "
           "such as atomicAdd, or give each thread a place of its own.";
  }
  if (writes(earlier.touch) && writes(later.touch) && earlier_place == later_place) {
    return "Either value may be the one that stays. Should each thread have an index of its own, "
           "or should only one of them write?";
  }
  if (writes(earlier.touch) && writes(later.touch) && race.region.shared != nullptr &&
      race.region.shared->variable->is_dynamic && has_several_extern_arrays(*grid_)) {
    return kAdviceForExternArrays;
  }
  // As in `if (x > *best) *best = x`.
  if (is_global && earlier.touch == Touch::kRead && later.touch == Touch::kWrite &&
      !race.kernel_uses_atomics &&
      context_.names.view_of(race.region, race.offset).elements.bytes == race.region.bytes) {
    return "Threads that all work on one value undo each other's work. Combine their parts with an "
           "atomic, such as atomicAdd or atomicMax.";
  }
  if (earlier.block != later.block && !is_global) {
    return "__syncthreads() waits for one block only, and a relaxed barrier orders no values. "
           "Where "
           "should the whole cluster wait, with cluster.sync() or at an mbarrier?";
  }
  if (earlier.block != later.block) {
    return race.kernel_uses_atomics
               ? "Blocks run in any order, and __syncthreads() does not reach across them. Do the "
                 "first part before the launch, or hand it over with __threadfence() and an atomic."
               : "Blocks run in any order, and __syncthreads() does not reach across them. Write "
                 "to a second array, or split the work into two launches.";
  }
  if (in_lockstep) {
    return "The lanes of a warp need not run in step, and volatile does not make them. Put "
           "__syncwarp() between the two, or use a shuffle.";
  }
  if (!writes(earlier.touch) && race.is_rewrite && later_place.line < earlier_place.line) {
    return "A fast thread can start the next round, and overwrite what a slow one has yet to read. "
           "Where is a __syncthreads() missing?";
  }
  if (is_global && context_.names.launch().grid.count() > 1) {
    return "Either may come first. __syncthreads() would order these two, but not threads of "
           "different blocks. Should the results go to a second array?";
  }
  return "Either may come first. Where should the block wait, with __syncthreads()?";
}

void RaceMessages::add_scene(Fault& fault, const Race& race) {
  Names& names = context_.names;
  const bool same_block = race.earlier.block == race.later.block;
  const auto contender = [&](const Racer& racer) {
    const std::uint32_t thread = racer.stamp.thread;
    return Contender{same_block ? names.thread(thread) : names.thread(thread, racer.block),
                     writes(racer.touch), context_.sites.place_of(racer.site())};
  };
  unfinished_scene_ =
      &fault.race.emplace(RaceScene{names.view_of(race.region, race.offset).element_at(race.offset),
                                    same_block ? RaceScope::kBlock : RaceScope::kGrid,
                                    {contender(race.earlier), contender(race.later)}});
  its_racers_ = {race.earlier, race.later};
}

void RaceMessages::report_unordered_work(const Buffer& buffer, std::uint64_t offset, Deed later,
                                         Deed earlier) {
  const Operation& rival = context_.timeline.operation_at(earlier.time);
  const Severity severity = rival.is_staged ? Severity::kWarning : Severity::kError;
  if (!context_.log.is_news(FaultKind::kRace, severity, Owner::kHost)) return;
  Sites& sites = context_.sites;
  const Operation* const own = context_.timeline.underway();
  const bool by_host = own == nullptr;
  const bool in_graph = !by_host && rival.graph != 0 && rival.graph == own->graph;
  const std::string who = by_host ? "the host" : own->name;
  const View view = context_.names.view_of(buffer, static_cast<std::int64_t>(offset));
  const std::string element = view.element_at(static_cast<std::int64_t>(offset));
  Diagnostic words{
      .kind = FaultKind::kRace,
      .severity = severity,
      .owner = Owner::kHost,
      .array = &buffer,
      .site = sites.place_of(later.site).line != 0 ? later.site : rival.site,
      .related = {earlier.site, rival.site, by_host ? Site{} : own->site},
      .title = fmt::format("race on {} between {}", view.name,
                           by_host    ? "the host and the GPU"
                           : in_graph ? "two nodes of a graph"
                                      : "two streams"),
      .message = fmt::format(
          "{} {} {} while {}, issued on {}{}, may still be {} it", who,
          later.writes ? "wrote" : "read", element, rival.name, sites.line_of(rival.site),
          by_host || in_graph ? "" : " in another stream", earlier.writes ? "writing" : "reading"),
      .advice = by_host ? "Launches and asynchronous copies return at once. Wait for that work "
                          "first, with cudaStreamSynchronize or cudaDeviceSynchronize."
                        : "Streams do not wait for each other. Put both in one stream, or use "
                          "cudaEventRecord after the first and cudaStreamWaitEvent before the "
                          "second."};
  const int rivals_device = context_.timeline.device_of(rival.stream);
  const int device = by_host ? rivals_device : context_.timeline.device_of(own->stream);
  if (rival.is_staged) {
    words.advice =
        "A copy of pageable memory may return before its last bytes arrive, and other streams do "
        "not wait for them. Copy in the stream that uses the data, or wait with "
        "cudaDeviceSynchronize.";
  } else if (device != rivals_device && rival.graph == 0 && own->graph == 0) {
    words.title = fmt::format("race on {} between two devices", view.name);
    words.advice = fmt::format(
        "Device {} does not wait for device {}, and cudaDeviceSynchronize waits only for the "
        "current one. Use cudaEventRecord after the first and cudaStreamWaitEvent before the "
        "second.",
        device, rivals_device);
  } else if (in_graph) {
    words.advice =
        "Only edges order a graph's nodes. Make the later one depend on the earlier, which in a "
        "capture takes cudaEventRecord and cudaStreamWaitEvent.";
  }
  Fault* const fault = context_.log.report(words);
  if (!context_.keeps_samples) return;
  fault->race = {element,
                 RaceScope::kStreams,
                 {Contender{rival.name, earlier.writes, sites.place_of(rival.site)},
                  Contender{who, later.writes, sites.place_of(by_host ? later.site : own->site)}}};
}

}  // namespace sim::checks
