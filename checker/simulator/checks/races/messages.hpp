// Putting a race into words, and into a scene for the page of `report`.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "simulator/checks/races/shadow.hpp"

namespace sim::checks {

struct Racer {
  std::uint64_t block = 0;
  Stamp stamp{};
  Touch touch = Touch::kRead;

  Site site() const { return device_site(stamp.site); }
};

// Between two threads of the running launch.
struct Race {
  machine::Region region;
  std::int64_t offset = 0;
  Racer earlier;
  Racer later;

  // These choose the advice.
  bool is_volatile = false;
  bool kernel_uses_atomics = false;
  bool kernel_takes_turns = false;  // By a lock or a flag.
  bool writer_read_too = false;     // The thread that wrote had made the other one's read as well.
  bool is_rewrite = false;  // The later thread's block has made that very write before, in a loop.
};

// What a whole operation, or the host, did to a place.
struct Deed {
  Site site;  // None stands for that of the operation.
  bool writes = false;
  Time time = 0;
};

class RaceMessages final : public machine::Observer {
 public:
  explicit RaceMessages(Context& context) : context_(context) {}

  bool wants_accesses() const override { return false; }
  void on_launch(const machine::Grid& grid) override { grid_ = &grid; }
  void on_barrier(const machine::Barrier& barrier) override;
  void on_launch_end(const machine::Grid& grid, const machine::Outcome& outcome) override;

  void report(const Race& race);
  void warn_of_missing_acquire(const Race& race);
  void warn_of_stale_read(const Race& race);
  void warn_of_peek(const Race& race);
  void warn_of_mark(const Race& race);

  // Between the operation underway, or else the host, and an earlier operation.
  void report_unordered_work(const Buffer& buffer, std::uint64_t offset, Deed later, Deed earlier);

 private:
  struct PassedBarrier {
    Time time;
    machine::Site site;
    std::uint64_t block;
  };

  Diagnostic words_for(const Race& race, const char* between);
  const char* advice_for(const Race& race);
  void add_scene(Fault& fault, const Race& race);

  Context& context_;
  const machine::Grid* grid_ = nullptr;
  std::vector<PassedBarrier> passed_barriers_;  // In this launch, if scenes are kept.

  // The barriers after a race are known only once the launch has ended.
  RaceScene* unfinished_scene_ = nullptr;
  std::array<Racer, 2> its_racers_;
};

}  // namespace sim::checks
