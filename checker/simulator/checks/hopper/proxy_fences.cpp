#include "simulator/checks/hopper/proxy_fences.hpp"

namespace sim::checks {

bool issue_follows(Setting& setting, const WarpEvent& issue, Stamp earlier, Touch touch) {
  if (issue.lanes == kAllLanes && earlier.thread / kWarpSize == issue.warp.id &&
      setting.ordering.block_at(earlier.time) == issue.warp.block->id) {
    return true;
  }
  for (const int lane : Lanes{issue.lanes}) {
    if (setting.comes_after(thread_of(issue.warp, lane), earlier, touch)) return true;
  }
  return false;
}

void ProxyFences::on_barrier(const machine::Barrier& barrier) {
  seats_[barrier.block.seat].barrier = setting_.context.timeline.tick();
}

void ProxyFences::on_synchronisation(const Synchronisation& event) {
  Seat& seat = seats_[event.warp.block->seat];
  if (event.kind == Synchronisation::Kind::kClusterWait)
    seat.barrier = setting_.context.timeline.tick();
  if (event.kind == Synchronisation::Kind::kInitFence)
    seat.latest = setting_.context.timeline.tick();
  if (event.kind != Synchronisation::Kind::kProxyFence) return;
  const Knowledge knowledge = setting_.ordering.release_into(0, event.warp, event.lanes);
  seat.latest = setting_.context.timeline.now();
  seat.fences.push_back({seat.latest, event.warp.id, event.lanes, knowledge});
}

Fenced ProxyFences::between(Stamp access, const WarpEvent& issue, Touch touch) {
  const machine::Block& block = *issue.warp.block;
  const std::vector<ProxyFence>& all = seats_[block.seat].fences;
  const std::span later(
      std::partition_point(all.begin(), all.end(),
                           [&](const ProxyFence& fence) { return fence.time <= access.time; }),
      all.end());
  const std::uint64_t its_block = setting_.ordering.block_at(access.time);
  const auto is_own = [&](const ProxyFence& fence) {
    return fence.warp == access.thread / kWarpSize &&
           (fence.lanes & lane_bit(access.thread % kWarpSize)) != 0;
  };
  if (const auto own = std::find_if(later.begin(), later.end(), is_own);
      its_block == block.id && own != later.end() &&
      issue_follows(setting_, issue, stamp_of(own->time, 0, access.thread))) {
    return Fenced::kByOwner;
  }
  for (const ProxyFence& fence : later) {
    if (issue_follows(setting_, issue,
                      stamp_of(fence.time, 0, fence.warp * kWarpSize + first_lane(fence.lanes))) &&
        setting_.ordering.handoffs().covers(fence.knowledge, block.id, its_block, access, touch)) {
      return its_block == block.id ? Fenced::kByOther : Fenced::kByOwner;
    }
  }
  return Fenced::kNot;
}

bool ProxyFences::may_overtake(Stamp load, const WarpEvent& issue) {
  const machine::Block& block = *issue.warp.block;
  return load.time > seats_[block.seat].barrier && load.thread / kWarpSize != issue.warp.id &&
         setting_.ordering.block_at(load.time) == block.id &&
         between(load, issue, Touch::kRead) == Fenced::kNot;
}

}  // namespace sim::checks
