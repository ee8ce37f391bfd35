#include "simulator/checks/races/races.hpp"

#include <algorithm>

#include "simulator/checks/data_flow.hpp"

namespace sim::checks {
namespace {

// Whether its scope leaves out some of the blocks that can reach the place.
bool is_narrow(const Access& access) {
  if (access.ordering == machine::Ordering::kVolatile) return false;
  if (access.region.space != Space::kShared) return access.scope < machine::Scope::kDevice;
  return access.scope == machine::Scope::kBlock && access.region.block != access.warp.block;
}

// Volatile shared accesses are plain, so that code which counts on lockstep is reported. But a
// kernel that polls one uses them as flags.
Touch touch_of(const Access& access, bool polls) {
  const bool is_shared = access.region.space == Space::kShared;
  const bool is_volatile = access.ordering == machine::Ordering::kVolatile;
  const bool strong =
      access.kind == AccessKind::kAtomic ||
      (is_volatile ? !is_shared || polls : access.ordering != machine::Ordering::kPlain);
  if (access.kind == AccessKind::kLoad) return strong ? Touch::kStrongRead : Touch::kRead;
  if (!strong) return Touch::kWrite;
  return is_narrow(access) ? Touch::kNarrowWrite : Touch::kStrongWrite;
}

constexpr bool may_conflict(Touch a, Touch b) {
  if (a == Touch::kNarrowWrite || b == Touch::kNarrowWrite) return true;
  return (writes(a) || writes(b)) && !(is_strong(a) && is_strong(b));
}

bool has_shadow(const Access& access) {
  return access.region.buffer != nullptr || access.region.shared != nullptr;
}

}  // namespace

void Races::on_launch(const machine::Grid& grid) {
  grid_ = &grid;
  polls_ = polls_volatile(grid);
  shared_.clear();
  conflicts_.on_launch(grid);
}

void Races::on_launch_end(const machine::Grid&, const machine::Outcome&) {
  conflicts_.on_launch_end();
}

void Races::on_access(const Access& access) {
  const LaneMask lanes = sound_lanes(access);
  if (!has_shadow(access) || lanes == 0 || access.kind == AccessKind::kAtomic) return;
  Shadow& shadow = shadow_of(access.region);
  const Touch sort = touch_of(access, polls_);
  if (sort == Touch::kRead && access.region.shared != nullptr && !ordering_.has_clusters() &&
      shadow.last_write < ordering_.last_barrier()) {
    return defer(access, lanes, shadow);
  }
  if (sort == Touch::kWrite && access.region.buffer != nullptr)
    conflicts_.marks().on_store(access, shadow, ordering_.last_barrier());
  if (sort == Touch::kRead && shadow.last_write >= ordering_.launch_start() &&
      access.instruction.has("nc")) {
    for (const int lane : Lanes{lanes}) conflicts_.on_read_only_load(access, lane, shadow);
  }
  if (!is_strong(sort)) return touch(access, lanes, sort, shadow);

  ordering_.note_scope(access);
  if (sort == Touch::kStrongRead) conflicts_.on_strong_read(access);
  for (const int lane : Lanes{lanes}) {
    if (sort == Touch::kStrongRead) {
      if (is_narrow(access)) conflicts_.on_narrow_read(access, lane, shadow);
      ordering_.on_strong_read(access, lane);
    } else {
      conflicts_.on_strong_store(access, lane, shadow);
      ordering_.on_strong_write(access, lane);
    }
    touch(access, lane_bit(lane), sort, shadow);
  }
}

// The lanes take turns. Each reads first, and publishes only if it changed the value.
void Races::on_atomic_done(const Access& access, LaneMask changed) {
  const LaneMask lanes = sound_lanes(access);
  if (!has_shadow(access) || lanes == 0) return;
  Shadow& shadow = shadow_of(access.region);
  ordering_.note_scope(access);
  conflicts_.on_strong_read(access);
  for (const int lane : Lanes{lanes}) {
    ordering_.on_strong_read(access, lane);
    touch(access, lane_bit(lane), touch_of(access, polls_), shadow);
    conflicts_.on_atomic(access, lane, shadow);
    if ((changed & lane_bit(lane)) != 0) ordering_.on_strong_write(access, lane);
  }
}

void Races::on_heap_call(const machine::HeapCall& call) {
  if (call.buffer != nullptr && call.buffer->origin == machine::Origin::kHeap) forget(*call.buffer);
}

const Shadow& Races::history_of(const machine::Region& region) {
  Shadow& shadow = shadow_of(region);
  stamp_deferred(shadow);
  return shadow;
}

Shadow& Races::shadow_of(const machine::Region& region) {
  if (region.buffer != nullptr) return buffers_.of(*region.buffer);
  Shadow& shadow = entry(entry(shared_, region.block->seat), number_of_shared(*grid_, region));
  if (shadow.pages.empty()) shadow.cover(region.bytes);
  return shadow;
}

// Most accesses of a tiled kernel are reads of a shared array that was last written before the last
// barrier. They matter only if it is written again before the next, so they wait in a list.
void Races::defer(const Access& read, LaneMask lanes, Shadow& shadow) {
  constexpr std::size_t kMostDeferred = 16384;
  std::vector<DeferredRead>& deferred = shadow.deferred;
  if (!deferred.empty() && deferred.back().first_lane.time < ordering_.last_barrier()) {
    deferred.clear();
  }
  if (deferred.size() == kMostDeferred) stamp_deferred(shadow);
  deferred.emplace_back(read, lanes, timeline_.now());
}

void Races::stamp_deferred(Shadow& shadow) {
  for (const DeferredRead& read : shadow.deferred) {
    if (read.first_lane.time < ordering_.last_barrier()) break;
    for (const int lane : Lanes{read.lanes}) {
      const std::uint32_t offset = read.offsets[lane] % ShadowPage::kBytes;
      ShadowPage& page = shadow.page_at(read.offsets[lane]);
      page.fit(offset, read.bytes);
      Stamp stamp = read.first_lane;
      stamp.thread += lane;
      Cell* const cells = page.cells_to_stamp(Touch::kRead, stamp.time);
      const int shift = page.cell_shift();
      for (std::uint32_t i = offset >> shift; i < (offset + read.bytes) >> shift; ++i) {
        cells[i][ordering_.follows_in_block(stamp.thread, cells[i][0], Touch::kRead) ? 0 : 1] =
            stamp;
      }
    }
  }
  shadow.deferred.clear();
}

void Races::check_transfers(const Access& access, LaneMask lanes, Shadow& shadow) {
  const bool writing = access.kind != AccessKind::kLoad;
  const ShadowPage* checked = nullptr;
  for (const int lane : Lanes{lanes}) {
    ShadowPage& page = shadow.page_at(access.offsets[lane]);
    if (std::exchange(checked, &page) == &page) continue;
    if (const auto rival = transfers_.rival_of_whole_page(page, writing)) {
      return messages_.report_unordered_work(*access.region.buffer, access.offsets[lane],
                                             {device_site(access.site), writing}, *rival);
    }
  }
}

void Races::touch(const Access& access, LaneMask lanes, Touch touch, Shadow& shadow) {
  // Whatever is older than this is sure to be ordered.
  const Time settled =
      access.region.shared != nullptr ? ordering_.settled_in_shared() : timeline_.settled();
  const Time now = timeline_.now();
  if (shadow.last_transfer >= settled) check_transfers(access, lanes, shadow);
  if (writes(touch)) {
    if (!shadow.deferred.empty()) stamp_deferred(shadow);
    shadow.last_write = now;
  }

  // Neighbouring lanes are mostly in one page, so what depends on the page is worked out once.
  std::uint64_t page_number = ~std::uint64_t{0};
  std::array<std::pair<Touch, const Cell*>, kTouches.size()> rivals;
  std::size_t rival_count = 0;
  Cell* own = nullptr;
  int shift = 0;
  Stamp stamp = stamp_of(now, access.site, 0);
  for (const int lane : Lanes{lanes}) {
    const std::uint64_t offset = access.offsets[lane];
    if (offset / ShadowPage::kBytes != page_number) {
      page_number = offset / ShadowPage::kBytes;
      ShadowPage& page = shadow.pages[page_number];
      page.fit(offset, access.bytes);
      shift = page.cell_shift();
      own = page.cells_to_stamp(touch, now);
      rival_count = 0;
      for (const Touch rival : kTouches) {
        if (page.latest(rival) < settled || !may_conflict(touch, rival)) continue;
        rivals[rival_count++] = {rival, page.cells(rival)};
      }
    }
    const std::uint32_t thread = thread_of(access.warp, lane);
    stamp.thread = thread;
    const std::uint64_t first = offset % ShadowPage::kBytes >> shift;
    const std::uint64_t end =
        std::min<std::uint64_t>(first + (access.bytes >> shift), ShadowPage::kBytes >> shift);
    for (std::uint64_t i = first; i < end; ++i) {
      for (const auto& [rival, cells] : std::span(rivals.data(), rival_count)) {
        for (const Stamp earlier : cells[i]) {
          if (earlier.time < settled || ordering_.plainly_follows(thread, earlier, rival)) continue;
          conflicts_.examine(
              {access, lane, touch, offset + ((i - first) << shift), shadow, earlier, rival});
        }
      }
      const bool supersedes =
          own[i][0].time < settled || ordering_.plainly_follows(thread, own[i][0], touch);
      own[i][supersedes ? 0 : 1] = stamp;
    }
  }
}

}  // namespace sim::checks
