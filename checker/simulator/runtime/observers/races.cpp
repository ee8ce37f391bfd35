#include "simulator/runtime/observers/races.hpp"

#include <algorithm>
#include <cstring>
#include <map>
#include <set>

#include "simulator/runtime/observers/ordering.hpp"
#include "simulator/runtime/observers/race_reports.hpp"
#include "simulator/runtime/report/faults.hpp"

namespace sim::races {
namespace {

constexpr std::size_t kPageBytes = ShadowPage::kBytes;

// Two idioms look like races and are not, so such a conflict is held back until it is clear.
//
// Threads may all store the same value, as in `*found = true`. What is stored is known only after
// the store, so it is compared with what was there when the thread next pauses.
struct UnsettledWrite {
  Race race;
  Address address;
  std::string before;
};
std::vector<UnsettledWrite> unsettled_writes;

// A plain read may be just a guess, which an atomicCAS, atomicMin or atomicMax then checks. A read
// is taken for one if a thread has been seen to follow it with such an atomic on the same address.
struct Read {
  Address address = 0;
  Site site = 0;
};
struct RecentReads {
  std::array<Read, 3> reads;
  std::uint8_t next = 0;
};
std::array<RecentReads, device::kMaxThreadsPerBlock> recent_reads;
std::set<Site> guesses;
std::map<Site, Race> unsettled_reads;

bool uses_atomics = false;
bool has_raced = false;  // The kernel has its message, so only other streams still matter.

constexpr bool conflict(Touch a, Touch b) {
  return (writes(a) || writes(b)) && !(is_strong(a) && is_strong(b));
}

// Volatile shared accesses are plain, so that code which counts on lockstep is reported.
Touch touch_of(const Access& access) {
  if (access.use == Use::kAtomic) return Touch::kStrongWrite;
  const bool strong = access.is_volatile && access.buffer->memory != Memory::kShared;
  if (access.use == Use::kWrite) return strong ? Touch::kStrongWrite : Touch::kWrite;
  return strong ? Touch::kStrongRead : Touch::kRead;
}

void found(const Race& race) {
  report_race(race);
  has_raced = true;
}

// Whoever took the last ticket from a counter has seen all the others taken, and may reset it.
bool saw_last_atomic(const Thread& thread, const Cell& cell) {
  const Stamp last = cell[1].time >= cell[0].time ? cell[1] : cell[0];
  return last.time >= ordering::launch_start &&
         ordering::plainly_follows(thread, last, Touch::kStrongWrite);
}

bool also_read_at(const Buffer& buffer, std::size_t offset, Stamp writer, Site site) {
  const ShadowPage& page = buffer.shadow.pages[offset / kPageBytes];
  const Cell* const cells = page.find(Touch::kRead);
  if (cells == nullptr) return false;
  const Cell& reads = cells[offset % kPageBytes >> page.cell_shift()];
  return std::any_of(reads.begin(), reads.end(), [&](Stamp read) {
    return read.thread == writer.thread && read.time == writer.time && read.site == site;
  });
}

[[gnu::noinline]] void examine(const Thread& thread, const Access& access, Touch touch,
                               std::size_t offset, const Cell& cell, Stamp earlier, Touch rival) {
  const Buffer& buffer = *access.buffer;
  if (earlier.time < ordering::launch_start) {
    report_unordered_work(buffer, offset, {access.site, writes(touch)},
                          {earlier.site, writes(rival), earlier.time});
    return;
  }
  if (has_raced) return;
  const bool read_against_atomic = (touch == Touch::kRead && rival == Touch::kStrongWrite) ||
                                   (touch == Touch::kStrongWrite && rival == Touch::kRead);
  const Site read = touch == Touch::kRead ? access.site : Site{earlier.site};
  if (read_against_atomic && (guesses.contains(read) || unsettled_reads.contains(read))) return;
  if (touch == Touch::kWrite && rival == Touch::kStrongWrite && saw_last_atomic(thread, cell))
    return;
  if (ordering::follows(thread, earlier, rival)) return;

  const Race race{&buffer,
                  offset,
                  {ordering::block_at(earlier.time), earlier.thread, earlier.site, rival},
                  {current.block->id, thread.id, access.site, touch},
                  access.is_volatile,
                  uses_atomics,
                  touch == Touch::kRead && also_read_at(buffer, offset, earlier, access.site)};
  if (read_against_atomic) {
    unsettled_reads.emplace(read, race);
  } else if (touch != Touch::kWrite || rival != Touch::kWrite) {
    found(race);
  } else if (unsettled_writes.empty() || unsettled_writes.back().address != access.address) {
    const auto* before = static_cast<const char*>(pointer_to(access.address));
    unsettled_writes.push_back({race, access.address, {before, access.bytes}});
    has_unsettled_writes = true;
  }
}

// Checks and stamps the cells of an access that lies within one page.
template <Touch kTouch>
void touch_cells(const Thread& thread, const Access& access, std::size_t offset,
                 std::size_t bytes) {
  const bool is_shared = access.buffer->memory == Memory::kShared;
  const Time settled = is_shared ? ordering::block_order->barrier : underway->viewpoint.settled;
  const auto is_behind = [&](Stamp stamp, Touch touch) {
    return stamp.time < settled || ordering::plainly_follows(thread, stamp, touch);
  };

  ShadowPage& page = access.buffer->shadow.pages[offset / kPageBytes];
  page.fit(offset, bytes);
  const std::size_t first = offset % kPageBytes >> page.cell_shift();
  const std::size_t end = first + (bytes >> page.cell_shift());
#pragma GCC unroll 4
  for (const Touch rival : kTouches) {
    const Cell* const cells = conflict(kTouch, rival) ? page.find(rival) : nullptr;
    for (std::size_t i = first; cells != nullptr && i < end; ++i) {
      for (const Stamp earlier : cells[i]) {
        if (is_behind(earlier, rival)) [[likely]]
          continue;
        const std::size_t at = offset + ((i - first) << page.cell_shift());
        examine(thread, access, kTouch, at, cells[i], earlier, rival);
      }
    }
  }
  Cell* const cells = page.make(kTouch);
  for (std::size_t i = first; i < end; ++i) {
    cells[i][is_behind(cells[i][0], kTouch) ? 0 : 1] = {now, access.site, thread.id};
  }
}

template <Touch kTouch>
void touch_pages(const Thread& thread, const Access& access) {
  const std::size_t end = access.offset() + access.bytes;
  for (std::size_t offset = access.offset(); offset < end;) {
    const std::size_t bytes = std::min(end - offset, kPageBytes - offset % kPageBytes);
    touch_cells<kTouch>(thread, access, offset, bytes);
    offset += bytes;
  }
}

struct Rival {
  std::size_t offset;
  Deed deed;
};

std::optional<Rival> rival_transfer(const Shadow& shadow, const Viewpoint& viewpoint,
                                    std::size_t offset, std::size_t bytes, bool writing) {
  for (auto each = shadow.transfers.rbegin();
       each != shadow.transfers.rend() && each->time >= viewpoint.settled; ++each) {
    if (!(writing || each->writes) || !each->rows.overlaps(offset, bytes)) continue;
    const bool is_own = underway != nullptr && each->time >= underway->operation.start;
    if (is_own || viewpoint.has_waited_for(each->time)) continue;
    return Rival{std::max(offset, each->rows.offset), {0, each->writes, each->time}};
  }
  return std::nullopt;
}

std::optional<Rival> rival_stamp(const Shadow& shadow, const Viewpoint& viewpoint,
                                 std::size_t offset, std::size_t bytes, bool writing) {
  if (shadow.last_stamp < viewpoint.settled) return std::nullopt;
  for (std::size_t at = offset; at < offset + bytes && at / kPageBytes < shadow.pages.size();) {
    const ShadowPage& page = shadow.pages[at / kPageBytes];
    for (const Touch rival :
         {Touch::kWrite, Touch::kStrongWrite, Touch::kRead, Touch::kStrongRead}) {
      const Cell* const cells = writing || writes(rival) ? page.find(rival) : nullptr;
      if (cells == nullptr) continue;
      for (const Stamp stamp : cells[at % kPageBytes >> page.cell_shift()]) {
        if (viewpoint.has_waited_for(stamp.time)) continue;
        return Rival{at, {stamp.site, writes(rival), stamp.time}};
      }
    }
    at = ((at >> page.cell_shift()) + 1) << page.cell_shift();
  }
  return std::nullopt;
}

std::optional<Rival> rival_of(const Shadow& shadow, const Viewpoint& viewpoint, std::size_t offset,
                              std::size_t bytes, bool writing) {
  const auto transfer = rival_transfer(shadow, viewpoint, offset, bytes, writing);
  return transfer ? transfer : rival_stamp(shadow, viewpoint, offset, bytes, writing);
}

[[gnu::noinline]] void check_transfers(const Access& access) {
  const bool writing = access.use != Use::kRead;
  if (const auto rival = rival_transfer(access.buffer->shadow, underway->viewpoint, access.offset(),
                                        access.bytes, writing)) {
    report_unordered_work(*access.buffer, rival->offset, {access.site, writing}, rival->deed);
  }
}

// Drops the transfers that can no longer be the only witness of a race.
void remember(Shadow& shadow, const Transfer& transfer) {
  std::erase_if(shadow.transfers, [&](const Transfer& old) {
    const bool is_repeated = old.writes == transfer.writes && old.rows.count == 1 &&
                             transfer.rows.count == 1 && old.rows.offset >= transfer.rows.offset &&
                             old.rows.end() <= transfer.rows.end();
    return host_viewpoint().has_waited_for(old.time) ||
           (is_repeated && underway->viewpoint.has_waited_for(old.time));
  });
  shadow.transfers.push_back(transfer);
  shadow.last_transfer = transfer.time;
}

// A host function in a stream is remembered as one range of reads and one of writes.
void remember_host_function(Shadow& shadow, std::size_t offset, std::size_t bytes, bool writing) {
  for (Transfer& own : shadow.transfers) {
    if (own.time != now || own.writes != writing) continue;
    const std::size_t end = std::max(own.rows.end(), offset + bytes);
    own.rows.offset = std::min(own.rows.offset, offset);
    own.rows.row_bytes = end - own.rows.offset;
    return;
  }
  remember(shadow, {{offset, bytes}, now, writing});
}

}  // namespace

void on_launch() {
  has_raced = !is_news(FaultKind::kRace);
  uses_atomics = false;
  unsettled_writes.clear();
}

void on_launch_end() {
  for (const auto& [site, race] : unsettled_reads) {
    if (!guesses.contains(site)) found(race);
  }
  unsettled_reads.clear();
}

void on_access(const Thread& thread, const Access& access) {
  Shadow& shadow = access.buffer->shadow;
  if (shadow.pages.size() <= access.buffer->bytes / kPageBytes) [[unlikely]] {
    shadow.pages.resize(access.buffer->bytes / kPageBytes + 1);
  }
  if (shadow.last_transfer >= underway->viewpoint.settled) [[unlikely]]
    check_transfers(access);
  shadow.last_stamp = now;

  switch (touch_of(access)) {
    case Touch::kRead: {
      RecentReads& recent = recent_reads[thread.id];
      recent.reads[recent.next] = {access.address, access.site};
      recent.next = recent.next + 1U == recent.reads.size() ? 0 : recent.next + 1;
      touch_pages<Touch::kRead>(thread, access);
      break;
    }
    case Touch::kWrite:
      touch_pages<Touch::kWrite>(thread, access);
      break;
    case Touch::kStrongRead:
      ordering::on_strong_read(thread, *access.buffer, access.address);
      touch_pages<Touch::kStrongRead>(thread, access);
      break;
    case Touch::kStrongWrite:
      uses_atomics = true;
      // An atomic reads first, and publishes only if it turns out to change the value.
      if (access.use == Use::kAtomic) {
        ordering::on_strong_read(thread, *access.buffer, access.address);
      } else {
        ordering::on_strong_write(thread, *access.buffer, access.address);
      }
      touch_pages<Touch::kStrongWrite>(thread, access);
      break;
  }
}

void on_atomic(const Thread& thread, AtomicOp op, Address address) {
  if (op != AtomicOp::kCas && op != AtomicOp::kMin && op != AtomicOp::kMax) return;
  for (Read& read : recent_reads[thread.id].reads) {
    if (read.address == address) guesses.insert(read.site);
  }
}

void settle_writes() {
  for (const auto& [race, address, before] : unsettled_writes) {
    if (std::memcmp(pointer_to(address), before.data(), before.size()) != 0) found(race);
  }
  unsettled_writes.clear();
  has_unsettled_writes = false;
}

void on_transfer(Buffer& buffer, Rows rows, bool writes) {
  for (std::size_t row = 0; row < rows.count; ++row) {
    const auto rival =
        rival_of(buffer.shadow, underway->viewpoint, rows.start_of(row), rows.row_bytes, writes);
    if (!rival) continue;
    report_unordered_work(buffer, rival->offset, {underway->operation.site, writes}, rival->deed);
    break;
  }
  remember(buffer.shadow, {rows, now, writes});
}

// What the host does is not remembered, since all work issued later comes after it.
void on_host_access(Buffer& buffer, std::size_t offset, std::size_t bytes, bool writes) {
  const Viewpoint& viewpoint = underway != nullptr ? underway->viewpoint : host_viewpoint();
  const auto rival = rival_of(buffer.shadow, viewpoint, offset, bytes, writes);
  if (rival && is_news(FaultKind::kRace, Severity::kError, Owner::kHost)) {
    report_unordered_work(buffer, rival->offset, {current_site(), writes}, rival->deed);
  }
  if (underway != nullptr) remember_host_function(buffer.shadow, offset, bytes, writes);
}

}  // namespace sim::races
