// Putting the races of the TMA and of wgmma into words.
#include <fmt/format.h>

#include "simulator/checks/hopper/member_names.hpp"
#include "simulator/checks/hopper/unit_accesses.hpp"

namespace sim::checks {
namespace {

constexpr const char* kAdviceForRelease =
    "A stage may be filled again only when all its readers have finished and said so, at a barrier "
    "or at an mbarrier "
    "that the producer waits for. Does that mbarrier count every reader, and does the producer "
    "wait for the right phase?";

const char* name_of_unit(const UnitAccess& access) {
  return access.unit == UnitAccess::Unit::kWgmma ? "wgmma"
         : access.unit == UnitAccess::Unit::kTma ? "TMA copy"
                                                 : "cp.async";
}

}  // namespace

std::string UnitAccesses::describe(const Later& later, const std::string& element) const {
  const machine::Block& owner = *later.place.region.block;
  const std::string place =
      element + (&owner != later.event.warp.block ? " in " + setting_.block(owner) : "");
  if (later.unit == nullptr)
    return fmt::format("{} {} {}", setting_.thread(later.event), later.writes ? "wrote" : "read",
                       place);
  return fmt::format("{} began {} that {} {}", setting_.thread(later.event), later.unit,
                     later.writes ? "writes" : "reads", place);
}

void UnitAccesses::report_unfinished(const Later& later, const UnitAccess& earlier,
                                     bool it_writes) {
  if (setting_.is_silent()) return;
  if (const auto cause = mbarriers_.likely_cause(*later.event.warp.block))
    return setting_.report(*cause);
  const MemberName name = name_in_shared(setting_, later.place, later.event.warp, later.frame,
                                         first_lane(later.event.lanes));
  Diagnostic words{
      .kind = FaultKind::kRace,
      .array = identity_of(later.place.region),
      .site = device_site(later.event.site),
      .related = {device_site(earlier.issue.site)},
      .title = fmt::format("a {} that {} {} is not waited for", name_of_unit(earlier),
                           it_writes ? "writes" : "reads", name.array),
      .message = fmt::format("{}, but the {} that {} began on {} may still be {} it",
                             describe(later, name.element), name_of_unit(earlier),
                             setting_.thread(earlier.issue), setting_.line(earlier.issue.site),
                             it_writes ? "writing" : "reading")};
  const auto wait = std::find_if(earlier.waits.begin(), earlier.waits.end(),
                                 [](Stamp each) { return each.time != 0; });
  if (earlier.barrier != nullptr) {
    const Mbarrier& barrier = *earlier.barrier;
    words.message += fmt::format(". It reports to phase {} of {}", earlier.phase, barrier.name);
    const Mbarrier::Visitor& visitor =
        barrier.visitors[thread_of(later.event.warp, first_lane(later.event.lanes))];
    if (barrier.block == later.event.warp.block && visitor.passed_in != 0) {
      words.message += fmt::format(", and this thread's last wait there was for phase {}",
                                   std::int64_t{visitor.passed_in} - 2);
      words.related.push_back(device_site(visitor.wait));
    }
    words.advice = later.writes && later.unit != nullptr ? kAdviceForRelease
                   : earlier.unit == UnitAccess::Unit::kCopy
                       ? "Wait for the copy first: at its mbarrier or cuda::barrier, or with the "
                         "pipeline's consumer_wait. __syncthreads() alone does not wait for a copy."
                       : "Wait for that phase of that mbarrier first. __syncthreads() alone does "
                         "not wait for a copy. The parity to wait for changes with each use.";
  } else if (wait != earlier.waits.end()) {
    words.message += fmt::format(". It is waited for on {}, but nothing puts this after that wait",
                                 setting_.line(wait->site));
    words.related.push_back(device_site(wait->site));
    words.advice =
        earlier.unit == UnitAccess::Unit::kWgmma
            ? std::string("Release a stage only after wgmma.wait_group. ") + kAdviceForRelease
            : "Only the thread that began a store can wait for it. The others need a barrier after "
              "that wait.";
  } else {
    words.advice = earlier.unit == UnitAccess::Unit::kWgmma
                       ? "A wgmma reads its tiles until wgmma.wait_group has returned for its "
                         "group. Commit it and wait, and only then release the stage. A wait for "
                         "all but n groups leaves those n running."
                       : "The thread that began the store must commit it and wait with "
                         "cp.async.bulk.wait_group.read, and the others need a barrier after that. "
                         "A wait for all but n groups leaves those n running.";
  }
  if (later.unit != nullptr && later.writes && !it_writes &&
      history_at(later.place).write == nullptr && earlier.unit == UnitAccess::Unit::kWgmma &&
      later.event.instruction.has("multicast::cluster")) {
    words.advice =
        "This is the first copy there, so the wgmma did not wait for it. Each block's "
        "mbarrier must expect the bytes that other blocks send it, too.";
  } else if (later.unit != nullptr && it_writes && earlier.issue.site == later.event.site &&
             earlier.issue.thread / kWarpSize == later.event.warp.id &&
             earlier.issue.thread % kWarpSize !=
                 static_cast<std::uint32_t>(first_lane(later.event.lanes))) {
    words.advice = "Each thread that reaches this line begins a whole copy. Let only one do so.";
  }
  setting_.report(words);
}

void UnitAccesses::report_unordered(const Later& later, Stamp earlier, Touch touch) {
  if (setting_.is_silent()) return;
  if (const auto cause = mbarriers_.likely_cause(*later.event.warp.block))
    return setting_.report(*cause);
  const MemberName name = name_in_shared(setting_, later.place, later.event.warp, later.frame,
                                         first_lane(later.event.lanes));
  setting_.report(
      {.kind = FaultKind::kRace,
       .array = identity_of(later.place.region),
       .site = device_site(later.event.site),
       .related = {device_site(earlier.site)},
       .title = "race on " + name.array,
       .message = fmt::format("{}, and {} {} it on {}, with no barrier between them",
                              describe(later, name.element), setting_.thread(earlier),
                              writes(touch) ? "wrote" : "read", setting_.line(earlier.site)),
       .advice = later.writes ? std::string(kAdviceForRelease) +
                                    " If this is the first copy there, did that thread wait for it?"
                              : "Each thread that writes calls fence.proxy.async, and then all "
                                "wait at a barrier. Only after that may a unit be told to read."});
}

// The ISA lets any thread on the way make the fence, and kernels with wgmma often leave it to the
// reader.
void UnitAccesses::report_unfenced(const Later& later, Stamp write, Fenced fenced) {
  const Severity severity = fenced == Fenced::kNot ? Severity::kError : Severity::kWarning;
  if (setting_.is_silent() || !setting_.context.log.is_news(FaultKind::kRace, severity)) return;
  if (fenced == Fenced::kByOther && later.event.instruction.name() == "wgmma") return;
  const MemberName name = name_in_shared(setting_, later.place, later.event.warp, later.frame,
                                         first_lane(later.event.lanes));
  setting_.report(
      {.kind = FaultKind::kRace,
       .severity = severity,
       .array = identity_of(later.place.region),
       .site = device_site(later.event.site),
       .related = {device_site(write.site)},
       .title = fmt::format("a store to {} is not fenced{}", name.array,
                            fenced == Fenced::kNot ? "" : " by its own thread"),
       .message = fmt::format(
           "{}, which {} wrote on {}, with {} between them", describe(later, name.element),
           setting_.thread(write), setting_.line(write.site),
           fenced == Fenced::kNot ? "no proxy fence" : "only another thread's proxy fence"),
       .advice = "The TMA and wgmma reach shared memory by a path of their own, and may find the "
                 "old value. Each thread that "
                 "writes calls fence.proxy.async after its stores, and before the barrier."});
}

// On an H200 this gave wrong results only while bank conflicts or slow cp.asyncs held up the loads.
void UnitAccesses::warn_of_unfenced_load(const Later& later, Stamp load) {
  if (!setting_.context.log.is_news(FaultKind::kRace, Severity::kWarning)) return;
  const MemberName name = name_in_shared(setting_, later.place, later.event.warp, later.frame,
                                         first_lane(later.event.lanes));
  setting_.report(
      {.kind = FaultKind::kRace,
       .severity = Severity::kWarning,
       .array = identity_of(later.place.region),
       .site = device_site(later.event.site),
       .related = {device_site(load.site)},
       .title = fmt::format("a TMA copy can overtake a load from {}", name.array),
       .message = fmt::format("{}, which {} read on {}, with only an mbarrier between them",
                              describe(later, name.element), setting_.thread(load),
                              setting_.line(load.site)),
       .advice = "A load can still be queued when its thread arrives at an mbarrier, and the TMA "
                 "does not wait in that queue. Call fence.proxy.async after the wait for that "
                 "mbarrier, and before the copy."});
}

// It is right if the code that uses the box works out the swizzle from the whole address.
void UnitAccesses::warn_of_alignment(const BulkCopy& copy) {
  if (!setting_.context.log.is_news(FaultKind::kMisaligned, Severity::kWarning)) return;
  setting_.report(
      {.kind = FaultKind::kMisaligned,
       .severity = Severity::kWarning,
       .site = device_site(copy.site),
       .title = "a swizzled box starts inside its pattern",
       .message = fmt::format(
           "{} gave the TMA a box in shared memory that does not start at a multiple of {} bytes",
           setting_.thread(copy), copy.missed_alignment),
       .advice = fmt::format("The swizzle follows the address, and not the row of the box. Align "
                             "each tile with __align__({}).",
                             copy.missed_alignment)});
}

void UnitAccesses::warn_of_unfenced_init(const BulkCopy& copy, const Mbarrier& barrier) {
  if (!setting_.context.log.is_news(FaultKind::kRace, Severity::kWarning)) return;
  setting_.report(
      {.kind = FaultKind::kRace,
       .severity = Severity::kWarning,
       .site = device_site(copy.site),
       .related = {device_site(barrier.init.site)},
       .title = fmt::format("the mbarrier {} is not fenced", barrier.name),
       .message = fmt::format(
           "{} began a TMA copy that reports to {}, with no fence since that was initialised on {}",
           setting_.thread(copy), barrier.name, setting_.line(barrier.init.site)),
       .advice = "Many kernels do without it, but call fence.proxy.async or fence.mbarrier_init "
                 "after mbarrier.init, so that the TMA is sure to see it."});
}

void UnitAccesses::report_exit(const machine::Block& block, Stamp issue, const std::string& what,
                               const char* advice) {
  setting_.report(mbarriers_.likely_cause(block).value_or(Diagnostic{
      .kind = FaultKind::kUseAfterFree,
      .site = device_site(issue.site),
      .related = {device_site(clusters_.last_exit(block))},
      .title = "a block exits while its shared memory is in use",
      .message = fmt::format(
          "the shared memory of {} ends when it exits, but {} began {}, which is not waited for",
          setting_.block(block), setting_.thread(issue), what),
      .advice = advice}));
}

}  // namespace sim::checks
