#include "simulator/checks/hopper/unit_accesses.hpp"

#include "simulator/checks/hopper/global_copies.hpp"
#include "simulator/checks/races/async_copies.hpp"
#include "simulator/checks/races/races.hpp"

namespace sim::checks {
namespace {

using Unit = UnitAccess::Unit;

constexpr std::uint32_t kFirstWarpgroup = 1024;  // Agents below are threads.

// A bit for each word of a piece that the access touches.
std::uint8_t words_of(std::uint32_t offset, std::uint32_t bytes) {
  return ((1 << (bytes + 3) / 4) - 1) << offset % kPieceBytes / 4;
}

}  // namespace

void UnitAccesses::on_block(const machine::Block& block) {
  if (setting_.is_only_block()) {
    accesses_.clear();
    products_.clear();
  }
  entry(seats_, block.seat) = {};
}

UnitAccesses::PieceHistory& UnitAccesses::history_at(const SharedPlace& place) {
  std::vector<PieceHistory>& pieces = seats_[place.region.block->seat].pieces;
  if (pieces.empty()) pieces.resize(setting_.grid().shared.bytes / kPieceBytes + 1);
  return pieces[place.in_block() / kPieceBytes];
}

bool UnitAccesses::has_ended(const UnitAccess& access, const WarpEvent& later) {
  for (const int lane : Lanes{access.barrier != nullptr ? later.lanes : 0}) {
    if (mbarriers_.has_waited(later.warp, lane, *access.barrier, access.phase, access.issue.time))
      return true;
  }
  return std::any_of(access.waits.begin(), access.waits.end(), [&](Stamp wait) {
    return wait.time != 0 && issue_follows(setting_, later, wait);
  });
}

// Whoever read the piece came after its write, so a new write need only come after those reads.
void UnitAccesses::check_against_units(const Later& later) {
  const PieceHistory& history = history_at(later.place);
  const auto check = [&](const UnitAccess* earlier, bool it_writes) {
    if (earlier == nullptr) return;
    if (later.unit != nullptr) {
      const UnitAccess*& passed = passed_units_[reinterpret_cast<std::uintptr_t>(earlier) /
                                                sizeof *earlier % passed_units_.size()];
      if (std::exchange(passed, earlier) == earlier) return;
    }
    if (!has_ended(*earlier, later.event)) report_unfinished(later, *earlier, it_writes);
  };
  if (!later.writes || history.reads[0] == nullptr)
    return check((history.words & later.words) != 0 ? history.write : nullptr, true);
  for (const UnitAccess* read : history.reads) check(read, false);
}

void UnitAccesses::check_against_threads(const Later& later, const Shadow& shadow) {
  const UnitAccess* const overwrite = history_at(later.place).write;
  const Time since = overwrite != nullptr && overwrite->unit == Unit::kTma
                         ? overwrite->issue.time
                         : setting_.start_of(*later.place.region.block);
  const ShadowPage& page = shadow.pages[later.place.offset / ShadowPage::kBytes];
  const std::uint32_t first = later.place.offset % ShadowPage::kBytes;
  for (const Touch touch : kTouches) {
    if (page.latest(touch) < since || (!later.writes && !writes(touch))) continue;
    for (std::uint32_t at = first; at < std::min<std::uint64_t>(first + kPieceBytes, page.bytes());
         at += 1 << page.cell_shift()) {
      for (const Stamp earlier : page.cell_at(touch, at)) {
        if (earlier.time < since) continue;
        if (std::exchange(passed_threads_[2 * earlier.thread + writes(touch)], earlier.time) ==
            earlier.time)
          continue;
        if (!issue_follows(setting_, later.event, earlier, touch))
          return report_unordered(later, earlier, touch);
        if (!later.writes) {
          const Fenced fenced = fences_.between(earlier, later.event);
          if (fenced != Fenced::kByOwner) report_unfenced(later, earlier, fenced);
        } else if (touch == Touch::kRead && fences_.may_overtake(earlier, later.event)) {
          warn_of_unfenced_load(later, earlier);
        }
      }
    }
  }
}

void UnitAccesses::add(UnitAccess& access, Later later, std::span<const std::uint32_t> pieces) {
  if (pieces.empty() || setting_.is_silent()) return;
  const Shadow& shadow = races_.history_of(later.place.region);
  passed_units_ = {};
  passed_threads_.assign(2 * setting_.threads(), 0);
  access.place = {later.place.region, pieces.front()};
  PieceAccess use(later.event, later.writes ? AccessKind::kStore : AccessKind::kLoad,
                  later.place.region);
  use.lanes = lane_bit(first_lane(use.lanes));
  for (const std::uint32_t piece : pieces) {
    use.places[first_lane(use.lanes)] = later.place.offset = piece;
    if (async_copies_.wants_accesses()) async_copies_.on_access(use);
    // Reductions into one place are atomic.
    const bool joins_reduction = later.writes && later.event.instruction.has("reduce");
    if (!joins_reduction) check_against_units(later);
    check_against_threads(later, shadow);
    PieceHistory& history = history_at(later.place);
    if (later.writes) {
      history = {&access};
      continue;
    }
    const auto is_spare = [&](const UnitAccess* read) {
      return read == nullptr || read->agent == access.agent;
    };
    *std::find_if(history.reads.begin(), history.reads.end() - 1, is_spare) = &access;
  }
}

void UnitAccesses::on_access(const Access& access) {
  if (access.region.shared == nullptr || setting_.is_silent()) return;
  const bool lands = access.is_asynchronous && !access.is_only_issued;
  if (lands ? following_copies_ == nullptr : seats_[access.region.block->seat].pieces.empty())
    return;
  UnitAccess* const copy = lands ? &accesses_.emplace_back(UnitAccess{Unit::kCopy,
                                                                      setting_.stamp(access),
                                                                      {},
                                                                      0,
                                                                      following_copies_,
                                                                      following_copies_->phase})
                                 : nullptr;
  for (const int lane : Lanes{sound_lanes(access)}) {
    const SharedPlace place{access.region, static_cast<std::uint32_t>(access.offsets[lane])};
    const std::uint8_t words = words_of(place.offset, access.bytes);
    if (lands) {
      PieceHistory& history = history_at(place);
      const bool joins = history.write != nullptr && history.write->barrier == copy->barrier &&
                         history.write->phase == copy->phase;
      history = {copy, {}, static_cast<std::uint8_t>(words | (joins ? history.words : 0))};
      continue;
    }
    const WarpEvent own{access.warp, access.instruction, access.site, lane_bit(lane)};
    check_against_units(
        {own, *access.warp.running.frame, place, nullptr, access.kind != AccessKind::kLoad, words});
  }
}

void UnitAccesses::on_mbarrier(const MbarrierUse& use) {
  const bool is_of_whole_instruction =
      use.kind == MbarrierUse::Kind::kFollowCopies && use.lanes == use.warp.running.lanes;
  following_copies_ = is_of_whole_instruction ? mbarriers_.find(use.place) : nullptr;
}

void UnitAccesses::on_bulk_copy(const BulkCopy& copy) {
  using enum BulkCopy::Direction;
  const Stamp issue = setting_.stamp(copy);
  Mbarrier* const barrier = copy.barrier ? mbarriers_.find(*copy.barrier) : nullptr;
  if (copy.barrier && barrier == nullptr) return;  // The delivery that comes next reports that.
  if (copy.missed_alignment != 0) warn_of_alignment(copy);
  if (barrier != nullptr && copy.has_map &&
      !fences_.has_any_since(*barrier->block, barrier->init.time))
    warn_of_unfenced_init(copy, *barrier);
  UnitAccess& access = accesses_.emplace_back(UnitAccess{
      Unit::kTma, issue, {}, issue.thread, barrier, barrier != nullptr ? barrier->phase : 0});

  std::vector<std::uint32_t> pieces;
  for (const BulkCopy::Piece& piece : copy.pieces) {
    if (piece.bytes != 0 || copy.direction == kLoad) pieces.push_back(piece.shared);
  }
  const machine::Frame& frame = *copy.warp.running.frame;
  add(access, {copy, frame, {copy.shared}, "a TMA copy", copy.direction == kLoad}, pieces);
  Seat& seat = seats_[copy.warp.block->seat];
  if (copy.direction == kStore && !pieces.empty()) seat.stores[issue.thread].add(&access);
  if (copy.direction != kToNeighbour) return;
  seat.sent.emplace_back(&access, clusters_.round_of(copy.warp, first_lane(copy.lanes)));
  std::transform(copy.pieces.begin(), copy.pieces.end(), pieces.begin(),
                 std::mem_fn(&BulkCopy::Piece::other));
  add(access, {copy, frame, {copy.other}, "a TMA copy", true}, pieces);
}

// A wgmma is one operation of the whole warpgroup, so it has ended once any of the warps has
// waited.
void UnitAccesses::on_warpgroup_product(const WarpgroupProduct& event) {
  if (event.warp.id % machine::kWarpsInGroup == 0) {
    accesses_.push_back({Unit::kWgmma, setting_.stamp(event), {}, kFirstWarpgroup + event.warp.id});
    products_.push_back({&accesses_.back(), 0});
  }
  Product& product = products_.back();
  for (const WarpgroupProduct::Tile* tile : {&event.a, &event.b}) {
    add(*product.access, {event, event.frame, {tile->region}, "a wgmma", false}, tile->pieces);
  }
  product.issuers = setting_.ordering.release_into(product.issuers, event.warp, event.lanes);
  seats_[event.warp.block->seat].products[event.warp.id].add(&product);
}

void UnitAccesses::on_synchronisation(const Synchronisation& event) {
  using enum Synchronisation::Kind;
  Seat& seat = seats_[event.warp.block->seat];
  if (event.kind == kWgmmaCommit) seat.products[event.warp.id].commit();
  if (event.kind == kWgmmaWait) {
    Knowledge issuers = 0;
    seat.products[event.warp.id].wait(event.number, [&](const Product* product) {
      product->access->waits[event.warp.id % machine::kWarpsInGroup] = setting_.stamp(event);
      issuers = product->issuers;
    });
    setting_.ordering.acquire(issuers, event.warp, event.lanes);
    setting_.ordering.on_warp_operation({event, machine::WarpOp::kSync});
  }
  if (event.kind != kBulkCommit && event.kind != kBulkWait && event.kind != kBulkWaitForReads)
    return;
  for (const int lane : Lanes{event.lanes}) {
    const auto stores = seat.stores.find(thread_of(event.warp, lane));
    if (stores == seat.stores.end()) continue;
    if (event.kind == kBulkCommit) {
      stores->second.commit();
    } else {
      stores->second.wait(
          event.number, [&](UnitAccess* store) { store->waits[0] = setting_.stamp(event, lane); });
    }
  }
}

void UnitAccesses::on_block_end(const machine::Block& block) {
  const Seat& seat = seats_[block.seat];
  for (const auto& [thread, stores] : seat.stores) {
    if (stores.empty()) continue;
    report_exit(block, stores.oldest()->issue, "a TMA store that reads it",
                "The thread that began the store must commit it, and then wait with "
                "cp.async.bulk.wait_group.read 0 before it exits.");
  }
  for (const auto& [offset, barrier] : mbarriers_.of(block)) {
    if (barrier->phases_with_bytes <= barrier->phases_seen) continue;
    report_exit(block, barrier->last_delivery,
                "a copy into it that reports to phase " +
                    std::to_string(barrier->phases_with_bytes - 1) + " of " + barrier->name,
                "Some thread of the block must wait for that phase. Does the block fetch more "
                "tiles than it uses, or wait for the wrong parity?");
  }
  for (const auto& [copy, round] : seat.sent) {
    if (copy->barrier->phases_seen > copy->phase &&
        clusters_.has_heard_since(block, *copy->barrier->block, copy->issue.time, round))
      continue;
    report_exit(
        block, copy->issue, "a TMA copy that reads it",
        "Let the receiver wait for the copy, and then let both wait at the cluster's barrier.");
  }
}

}  // namespace sim::checks
