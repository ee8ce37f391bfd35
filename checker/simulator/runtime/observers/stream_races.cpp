// Races in which one side is a whole copy, or the host.

#include <algorithm>
#include <optional>

#include "simulator/runtime/observers/race_reports.hpp"
#include "simulator/runtime/observers/races.hpp"
#include "simulator/runtime/report/faults.hpp"

namespace sim::races {
namespace {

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
  for (std::size_t at = offset;
       at < offset + bytes && at / ShadowPage::kBytes < shadow.pages.size();) {
    const ShadowPage& page = shadow.pages[at / ShadowPage::kBytes];
    for (const Touch rival :
         {Touch::kWrite, Touch::kStrongWrite, Touch::kRead, Touch::kStrongRead}) {
      const Cell* const cells = writing || writes(rival) ? page.find(rival) : nullptr;
      if (cells == nullptr) continue;
      for (const Stamp stamp : cells[at % ShadowPage::kBytes >> page.cell_shift()]) {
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

void check_transfers(const Access& access) {
  const bool writing = access.use != Use::kRead;
  if (const auto rival = rival_transfer(access.buffer->shadow, underway->viewpoint, access.offset(),
                                        access.bytes, writing)) {
    report_unordered_work(*access.buffer, rival->offset, {access.site, writing}, rival->deed);
  }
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
