#include "simulator/runtime/fast/block.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <mutex>
#include <utility>

#include "simulator/runtime/fast/fast.hpp"

namespace sim::fast {

[[gnu::tls_model("initial-exec")]] __thread uint3 threadIdx;
[[gnu::tls_model("initial-exec")]] __thread uint3 blockIdx;

namespace {

constexpr int kEffortPerTurn = 2048;

[[gnu::tls_model("initial-exec")]] constinit thread_local Fibers* fibers = nullptr;
std::mutex stacks_mutex;

// Which lanes go on

LaneMask complete_meetings(const Warp& warp) {
  LaneMask complete = 0;
  for (LaneMask unseen = warp.meeting; unseen != 0;) {
    const LaneMask mask = warp.masks[first_lane(unseen)];
    LaneMask differences = 0;
    for (const LaneMask other : warp.masks) differences |= other ^ mask;
    LaneMask arrived = unseen;
    for (const int lane : Lanes{differences != 0 ? unseen : 0}) {
      if (warp.masks[lane] != mask) arrived &= ~lane_bit(lane);
    }
    if ((mask & warp.live & ~arrived) == 0) complete |= arrived;
    unseen &= ~arrived;
  }
  return complete;
}

// For a warp in which no lane is ready.
void release_lanes(Warp& warp) {
  warp.ready = complete_meetings(warp);
  if (warp.ready == 0) {
    warp.ready = hindmost(warp.regrouping, [&](int lane) { return warp.lanes[lane].position; });
  }
  // A wrong mask: nobody is left to come.
  if (warp.ready == 0 && warp.dozing == 0) warp.ready = warp.meeting;
  warp.meeting &= ~warp.ready;
  warp.regrouping &= ~warp.ready;
  warp.released = warp.ready;
  warp.results = warp.offers;
}

// Returns false if the turn is over.
[[gnu::noinline]] bool find_ready_warp() {
  Block& block = *here.block;
  for (; here.warp != block.warps.data() + block.warps.size(); ++here.warp) {
    Warp& warp = *here.warp;
    if (warp.ready == 0 && (warp.meeting | warp.regrouping) != 0) release_lanes(warp);
    if (warp.ready != 0) return true;
  }

  const auto dozes = [](const Warp& warp) { return warp.dozing != 0; };
  if (std::any_of(block.warps.begin(), block.warps.end(), dozes)) {
    for (Warp& warp : block.warps) warp.ready = std::exchange(warp.dozing, 0);
    return false;
  }
  // Threads that have exited count as having arrived, as on a card.
  if (block.open_ballot.voters == 0) return false;
  block.last_ballot = std::exchange(block.open_ballot, {});
  for (Warp& warp : block.warps) warp.ready = std::exchange(warp.at_barrier, 0);
  for (here.warp = block.warps.data(); here.warp->ready == 0;) ++here.warp;
  return true;
}

// Makes the next lane the running one. Null if the turn is over.
[[gnu::always_inline]] inline Lane* take_next_lane() {
  if (here.warp->ready == 0 && !find_ready_warp()) return nullptr;
  Warp& warp = *here.warp;
  here.lane_number = first_lane(warp.ready);
  warp.ready &= warp.ready - 1;
  here.lane = &warp.lanes[here.lane_number];
  threadIdx = here.lane->index;
  return here.lane;
}

// Passing control

[[gnu::always_inline]] inline Context context_for(Lane* next) {
  if (next == nullptr) return here.home;
  return next->context != nullptr ? std::exchange(next->context, nullptr) : fibers->take();
}

[[gnu::always_inline]] inline void wait_among(LaneMask& lanes) {
  lanes |= lane_bit(here.lane_number);
  Lane* const self = here.lane;
  Lane* const next = take_next_lane();
  if (next != self) switch_context(self->context, context_for(next));
}

// A fiber runs one new thread after another, and falls idle when the next has a fiber already.
void fiber_main() {
  const KernelCall call = current.launch->call;
  while (true) {
    here.lane->patience = kEffortPerTurn;
    here.lane->base = static_cast<const Frame*>(__builtin_frame_address(0));
    call.run(call.closure);
    here.warp->live &= ~lane_bit(here.lane_number);

    Lane* const next = take_next_lane();
    if (next == nullptr || next->context != nullptr) {
      const Context other = context_for(next);
      switch_context(fibers->room_for_idle(), other);
    }
  }
}

}  // namespace

Block::Block(dim3 size) : warps((Launch::volume(size) + kWarpSize - 1) / kWarpSize) {
  uint3 index{};
  for (int thread = 0; index.z < size.z; ++thread, index = index_after(index, size)) {
    Warp& warp = warps[thread / kWarpSize];
    warp.present |= lane_bit(thread % kWarpSize);
    warp.lanes[thread % kWarpSize].index = index;
  }
}

void Block::begin(std::uint64_t its_id) {
  id = its_id;
  grid_barriers = 0;
  for (Warp& warp : warps) warp.live = warp.ready = warp.present;
}

Fibers::Fibers() { fibers = this; }

Fibers::~Fibers() {
  fibers = nullptr;
  const std::lock_guard lock(stacks_mutex);
  std::for_each(stacks_.rbegin(), stacks_.rend(), return_stacks);
}

Context Fibers::take() {
  if (!idle_.empty()) {
    const Context fiber = idle_.back();
    idle_.pop_back();
    return fiber;
  }
  if (made_ % kWarpSize == 0) {
    const std::lock_guard lock(stacks_mutex);
    stacks_.push_back(take_stacks());
  }
  return make_context(stack_of(stacks_.back(), static_cast<int>(made_++ % kWarpSize)), fiber_main);
}

bool run_turn(Block& block) {
  here.block = &block;
  here.warp = block.warps.data();
  blockIdx = index_in(gridDim, block.id);
  const Context first = context_for(take_next_lane());
  in_kernel = true;
  switch_context(here.home, first);
  in_kernel = false;
  return std::none_of(block.warps.begin(), block.warps.end(),
                      [](const Warp& warp) { return warp.live != 0; });
}

void abandon_turn() {
  Context abandoned = nullptr;
  switch_context(abandoned, here.home);
  std::abort();  // Nothing resumes it.
}

void doze() {
  here.lane->patience = kEffortPerTurn;
  wait_among(here.warp->dozing);
}

void spend(Effort effort) {
  here.lane->patience -= static_cast<int>(effort);
  if (here.lane->patience <= 0) doze();
}

int block_barrier(BarrierVote vote, bool predicate) {
  Block& block = *here.block;
  ++block.open_ballot.voters;
  block.open_ballot.yes += predicate;
  wait_among(here.warp->at_barrier);
  return result_of(vote, block.last_ballot.yes, block.last_ballot.voters);
}

int this_lane() { return here.lane_number; }

LaneMask meet(LaneMask mask, std::uint64_t offer) {
  Warp& warp = *here.warp;
  warp.masks[here.lane_number] = mask;
  warp.offers[here.lane_number] = offer;
  wait_among(warp.meeting);
  return warp.released & mask;
}

std::uint64_t offer_of(int lane) { return here.warp->results[lane]; }

LaneMask ballot(LaneMask mask, bool predicate) {
  LaneMask result = 0;
  for (const int lane : Lanes{meet(mask, predicate)}) result |= offer_of(lane) << lane;
  return result;
}

LaneMask warp_gather(LaneMask mask, const void* mine, std::size_t bytes, void* all) {
  const LaneMask lanes = meet(mask, address_of(mine));
  for (const int lane : Lanes{bytes != 0 ? lanes : 0}) {
    std::memcpy(static_cast<std::byte*>(all) + lane * bytes, pointer_to(offer_of(lane)), bytes);
  }
  meet(mask, 0);  // Nobody may change its offer before all have copied it.
  return lanes;
}

LaneMask regroup(Caller at) {
  here.lane->position = position_of(at, address_of(here.lane->base));
  wait_among(here.warp->regrouping);
  return here.warp->released;
}

}  // namespace sim::fast
