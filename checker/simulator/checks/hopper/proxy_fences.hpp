// The TMA and wgmma reach shared memory by a path of their own, the async proxy. They are sure to
// see a thread's store only if a proxy fence lies between the two. They can also overtake a
// thread's load, which an arrival at an mbarrier does not wait for.
#pragma once

#include "simulator/checks/hopper/setting.hpp"

namespace sim::checks {

enum class Fenced : std::uint8_t { kNot, kByOther, kByOwner };

class ProxyFences final : public machine::Observer {
 public:
  explicit ProxyFences(Setting& setting) : setting_(setting) {}

  bool wants_accesses() const override { return false; }
  void on_block(const machine::Block& block) override { entry(seats_, block.seat) = {}; }
  void on_barrier(const machine::Barrier& barrier) override;
  void on_synchronisation(const Synchronisation& event) override;

  // For an instruction that these lanes of the running block issue together.
  Fenced between(Stamp access, const WarpEvent& issue, Touch touch = Touch::kWrite);

  // Whether mbarriers alone put another warp's load before this instruction of the same block.
  bool may_overtake(Stamp load, const WarpEvent& issue);

  bool has_any_since(const machine::Block& block, Time time) const {
    return seats_[block.seat].latest > time;
  }

 private:
  struct ProxyFence {
    Time time;
    std::uint32_t warp;
    LaneMask lanes;
    Knowledge knowledge;  // What those lanes came after.
  };

  struct Seat {
    std::vector<ProxyFence> fences;
    Time latest = 0;   // Of these, or of a fence.mbarrier_init.
    Time barrier = 0;  // The latest of any other kind than an mbarrier.
  };

  Setting& setting_;
  std::vector<Seat> seats_;
};

// Whether any of the lanes comes after it. Those of a wgmma have just met, so their own warp counts
// too.
bool issue_follows(Setting& setting, const WarpEvent& issue, Stamp earlier,
                   Touch touch = Touch::kWrite);

}  // namespace sim::checks
