#include "simulator/checks/races/conflicts.hpp"

#include <algorithm>
#include <cstring>

namespace sim::checks {
namespace {

// Threads may all store the same value, as in `*found = true`.
bool stores_same_value(const Access& store, int lane) {
  if (store.stored == nullptr) return false;
  const std::byte* before = store.region.data + store.offsets[lane];
  for (const int other : Lanes{sound_lanes(store) & (lane_bit(lane) - 1)}) {
    if (store.offsets[other] == store.offsets[lane]) before = store.stored + other * store.bytes;
  }
  return std::memcmp(before, store.stored + lane * store.bytes, store.bytes) == 0;
}

// In the same call of the same function. Such a read wants the atomic's result, even in a loop.
bool stands_after(machine::Site read, const Access& atomic) {
  const machine::Frame& frame = *atomic.warp.running.frame;
  return read > atomic.site && read < frame.site(frame.function->end);
}

bool may_come_from_cache(const Conflict& conflict) {
  const ptx::Instruction& load = conflict.access.instruction;
  return conflict.touch == Touch::kRead && conflict.access.region.buffer != nullptr &&
         !load.has("cg") && !load.has("cv");
}

}  // namespace

void Conflicts::on_launch(const machine::Grid& grid) {
  program_ = &grid.program;
  has_raced_ = !context_.log.is_news(FaultKind::kRace);
  uses_atomics_ = takes_turns_ = false;
  marks_.on_launch(grid);
  strong_read_sites_.clear();
}

void Conflicts::on_launch_end() {
  for (const auto& [site, race] : held_back_) {
    if (guesses_.contains(site)) continue;
    peeks_.contains(site) ? messages_.warn_of_peek(race) : found(race);
  }
  held_back_.clear();
  for (const auto& [site, race] : std::exchange(against_marks_, {}))
    marks_.is_harmless(site) ? messages_.warn_of_mark(race) : found(race);
}

void Conflicts::examine(const Conflict& conflict) {
  const auto& [access, lane, touch, offset, shadow, earlier, rival] = conflict;
  if (earlier.time < ordering_.launch_start()) {
    if (is_strong(touch) && is_strong(rival)) return;
    return messages_.report_unordered_work(
        *access.region.buffer, offset, {device_site(access.site), writes(touch)},
        {device_site(earlier.site), writes(rival), earlier.time});
  }
  if (has_raced_ || is_idiom(conflict)) return;
  const bool read_against_atomic =
      (touch == Touch::kRead && is_strong(rival)) || (is_strong(touch) && rival == Touch::kRead);
  const machine::Site read = touch == Touch::kRead ? access.site : earlier.site;
  if (read_against_atomic && (guesses_.contains(read) || held_back_.contains(read))) return;

  const Order order = ordering_.order_by_handoffs(thread_of(access.warp, lane), earlier, rival);
  if (order == Order::kUnacquired && may_come_from_cache(conflict)) {
    messages_.warn_of_missing_acquire(race_of(conflict));
  }
  if (order != Order::kNone) return;
  if (read_against_atomic) {
    held_back_.emplace(read, race_of(conflict));
  } else if (writes(touch) != writes(rival) && !is_strong(touch) && !is_strong(rival) &&
             access.region.buffer != nullptr && marks_.may_be_harmless(read, access)) {
    if (!against_marks_.contains(read)) against_marks_.emplace(read, race_of(conflict));
  } else {
    found(race_of(conflict));
  }
}

bool Conflicts::is_idiom(const Conflict& conflict) const {
  const auto& [access, lane, touch, offset, shadow, earlier, rival] = conflict;
  if (is_strong(touch) && is_strong(rival)) return ordering_.shares_narrow_scope(earlier.time);
  if (touch != Touch::kWrite || !writes(rival)) return false;
  if (rival == Touch::kWrite) return stores_same_value(access, lane);

  // Whoever took the last ticket from a counter has seen all the others taken, and may reset it.
  const Cell cell = shadow.cell_at(rival, offset);
  const Stamp last = cell[1].time >= cell[0].time ? cell[1] : cell[0];
  return ordering_.plainly_follows(thread_of(access.warp, lane), last, rival);
}

Race Conflicts::race_of(const Conflict& conflict) const {
  const Access& access = conflict.access;
  const Stamp own =
      stamp_of(context_.timeline.now(), access.site, thread_of(access.warp, conflict.lane));
  Race race{access.region,
            static_cast<std::int64_t>(conflict.offset),
            {ordering_.block_at(conflict.earlier.time), conflict.earlier, conflict.rival},
            {ordering_.block(), own, conflict.touch},
            access.ordering == machine::Ordering::kVolatile,
            uses_atomics_,
            takes_turns_};
  const Stamp writer = writes(conflict.touch) ? own : conflict.earlier;
  const Stamp reader = writes(conflict.touch) ? conflict.earlier : own;
  for (const Stamp read : conflict.shadow.cell_at(Touch::kRead, conflict.offset)) {
    race.writer_read_too |=
        read.thread == writer.thread && read.time == writer.time && read.site == reader.site;
  }
  for (const Stamp write : conflict.shadow.cell_at(Touch::kWrite, conflict.offset)) {
    race.is_rewrite |= write.site == access.site && write.time >= ordering_.launch_start() &&
                       ordering_.block_at(write.time) == ordering_.block();
  }
  return race;
}

// Such a load may find its block's own copy in the cache for ever.
void Conflicts::on_narrow_read(const Access& load, int lane, Shadow& shadow) {
  const std::uint64_t offset = load.offsets[lane];
  for (const Stamp earlier : shadow.cell_at(Touch::kStrongWrite, offset)) {
    if (earlier.time < ordering_.launch_start() ||
        ordering_.plainly_follows(thread_of(load.warp, lane), earlier, Touch::kStrongWrite))
      continue;
    examine({load, lane, Touch::kNarrowRead, offset, shadow, earlier, Touch::kStrongWrite});
  }
}

// A write that is not ordered before the load is an ordinary race.
void Conflicts::on_read_only_load(const Access& load, int lane, Shadow& shadow) {
  const std::uint64_t first = load.offsets[lane];
  for (std::uint64_t offset = first; offset < first + load.bytes; ++offset) {
    for (const Stamp earlier : shadow.cell_at(Touch::kWrite, offset)) {
      if (earlier.time < ordering_.launch_start() ||
          !ordering_.plainly_follows(thread_of(load.warp, lane), earlier, Touch::kWrite))
        continue;
      return messages_.warn_of_stale_read(
          race_of({load, lane, Touch::kRead, offset, shadow, earlier, Touch::kWrite}));
    }
  }
}

void Conflicts::on_strong_read(const Access& access) {
  using machine::AtomicOp;
  uses_atomics_ |= access.kind == AccessKind::kAtomic;
  takes_turns_ |= access.kind == AccessKind::kLoad || access.atomic == AtomicOp::kExchange ||
                  access.atomic == AtomicOp::kCompareAndSwap;
  if (access.kind == AccessKind::kAtomic) marks_.on_other_effect();
  if (strong_read_sites_.size() > 1) return;
  strong_read_sites_.insert(access.site);
  if (access.ordering != machine::Ordering::kVolatile) return;
  last_volatile_read_ = {&access.warp, access.instruction.line, access.lanes};
  for (const int lane : Lanes{access.lanes})
    last_volatile_read_.addresses[lane] = access.address(lane);
}

// Volatile accesses do not race one by one, but `*total += x` is two of them.
void Conflicts::on_strong_store(const Access& store, int lane, Shadow& shadow) {
  uses_atomics_ = true;
  marks_.on_other_effect();
  const VolatileRead& read = last_volatile_read_;
  const bool completes_update =
      read.warp == &store.warp && read.line.line == store.instruction.line.line &&
      (read.lanes & lane_bit(lane)) != 0 && read.addresses[lane] == store.address(lane);
  if (has_raced_ || strong_read_sites_.size() != 1 || !completes_update) return;
  const std::uint32_t thread = thread_of(store.warp, lane);
  const std::uint64_t offset = store.offsets[lane];
  for (const Stamp earlier : shadow.cell_at(Touch::kStrongWrite, offset)) {
    if (earlier.site != store.site || earlier.time < ordering_.launch_start() ||
        ordering_.plainly_follows(thread, earlier, Touch::kStrongWrite) ||
        ordering_.order_by_handoffs(thread, earlier, Touch::kStrongWrite) != Order::kNone) {
      continue;
    }
    // Lanes of one warp have all read the same old value, so storing the same new one is no excuse.
    if (std::memcmp(store.region.data + offset, store.stored + lane * store.bytes, store.bytes) !=
        0) {
      found(race_of(
          {store, lane, Touch::kStrongWrite, offset, shadow, earlier, Touch::kStrongWrite}));
    }
  }
}

// A read is taken for a guess or a peek if a warp follows it with an atomic on the same address.
void Conflicts::on_atomic(const Access& atomic, int lane, Shadow& shadow) {
  using machine::AtomicOp;
  const bool sets_bits = atomic.atomic == AtomicOp::kOr || atomic.atomic == AtomicOp::kAnd;
  for (const Stamp read : shadow.cell_at(Touch::kRead, atomic.offsets[lane])) {
    if (read.time < ordering_.last_barrier() || read.thread / kWarpSize != atomic.warp.id ||
        ordering_.block_at(read.time) != ordering_.block()) {
      continue;
    }
    if (atomic.atomic == AtomicOp::kCompareAndSwap || atomic.atomic == AtomicOp::kMin ||
        atomic.atomic == AtomicOp::kMax) {
      guesses_.insert(read.site);
    } else if (!peeks_.contains(read.site) && !stands_after(read.site, atomic) &&
               (sets_bits || is_result_used(atomic))) {
      peeks_.insert(read.site);
    }
  }
}

// Whether the code that comes straight after the atomic reads its result, other than to copy it.
bool Conflicts::is_result_used(const Access& atomic) const {
  std::vector<ptx::Operand> copies = atomic.instruction.results;
  const ptx::Instruction* const end =
      program_->instructions.data() + atomic.warp.running.frame->function->end;
  for (const ptx::Instruction* next = &atomic.instruction + 1;
       next != end && next->op != ptx::Op::kBranch; ++next) {
    if (std::find_first_of(next->sources.begin(), next->sources.end(), copies.begin(),
                           copies.end()) == next->sources.end()) {
      continue;
    }
    if (next->op != ptx::Op::kMove) return true;
    copies.push_back(next->results.front());
  }
  return false;
}

void Conflicts::found(const Race& race) {
  messages_.report(race);
  has_raced_ = true;
}

}  // namespace sim::checks
