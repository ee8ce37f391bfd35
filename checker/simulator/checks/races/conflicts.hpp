// Decides whether two accesses that no barrier or stream orders are a race. Handoffs may order
// them, and a few idioms look like races and are not.
#pragma once

#include <map>
#include <set>
#include <vector>

#include "simulator/checks/races/marks.hpp"
#include "simulator/checks/races/messages.hpp"
#include "simulator/checks/races/ordering.hpp"

namespace sim::checks {

// One lane's access, and an earlier one to the same place.
struct Conflict {
  const Access& access;
  int lane;
  Touch touch;
  std::uint64_t offset;
  Shadow& shadow;
  Stamp earlier;
  Touch rival;
};

class Conflicts {
 public:
  Conflicts(Context& context, Ordering& ordering, RaceMessages& messages)
      : context_(context), ordering_(ordering), messages_(messages) {}

  void on_launch(const machine::Grid& grid);
  void on_launch_end();

  void examine(const Conflict& conflict);

  Marks& marks() { return marks_; }
  void on_narrow_read(const Access& load, int lane, Shadow& shadow);
  void on_read_only_load(const Access& load, int lane, Shadow& shadow);
  void on_strong_read(const Access& access);  // An atomic is one too.
  void on_strong_store(const Access& store, int lane, Shadow& shadow);
  void on_atomic(const Access& atomic, int lane, Shadow& shadow);

 private:
  struct VolatileRead {
    const Warp* warp = nullptr;
    ptx::SourceLine line;
    LaneMask lanes = 0;
    PerLane<Address> addresses{};
  };

  Race race_of(const Conflict& conflict) const;
  bool is_idiom(const Conflict& conflict) const;
  bool is_result_used(const Access& atomic) const;
  void found(const Race& race);

  Context& context_;
  Ordering& ordering_;
  RaceMessages& messages_;
  const ptx::Program* program_ = nullptr;
  bool has_raced_ = false;  // The kernel has its message, so only other streams still matter.
  bool uses_atomics_ = false;
  bool takes_turns_ = false;  // By a lock or a flag.

  // A plain read may be just a guess, which an atomicCAS, atomicMin or atomicMax then checks, or a
  // peek before another atomic. So its race with an atomic is held back until the launch ends.
  std::set<machine::Site> guesses_;
  std::set<machine::Site> peeks_;
  std::map<machine::Site, Race> held_back_;

  Marks marks_;
  std::map<machine::Site, Race> against_marks_;  // These are held back too.

  // Threads can take turns only by atomics or volatile reads. While all of those come from one
  // site, and it is part of an update, they do not.
  std::set<machine::Site> strong_read_sites_;
  VolatileRead last_volatile_read_;
};

}  // namespace sim::checks
