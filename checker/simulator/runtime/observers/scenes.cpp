#include "simulator/runtime/observers/scenes.hpp"

#include <algorithm>
#include <vector>

#include "simulator/runtime/report/words.hpp"

namespace sim::scenes {
namespace {

struct PassedBarrier {
  Time time;
  Site site;
  std::uint64_t block;
};
std::vector<PassedBarrier> passed_barriers;  // In this launch.

// The barriers after a race are known only once the launch has ended.
RaceScene* unfinished_scene = nullptr;
std::array<races::Racer, 2> its_racers;

void find_barriers() {
  for (std::size_t i = 0; i < its_racers.size(); ++i) {
    Site before = 0;
    Site after = 0;
    for (const PassedBarrier& barrier : passed_barriers) {
      if (barrier.block != its_racers[i].block || after != 0) continue;
      (barrier.time <= its_racers[i].time ? before : after) = barrier.site;
    }
    unfinished_scene->contenders[i].barrier_before = place_of(before);
    unfinished_scene->contenders[i].barrier_after = place_of(after);
  }
}

}  // namespace

void on_barrier(const Block& block) {
  const auto warp = std::find_if(block.warps.begin(), block.warps.end(),
                                 [](const Warp& each) { return each.at_barrier != 0; });
  if (warp == block.warps.end()) return;
  passed_barriers.push_back({now, warp->lanes[first_lane(warp->at_barrier)].site(), block.id});
}

void on_launch_end() {
  if (unfinished_scene != nullptr) find_barriers();
  unfinished_scene = nullptr;
  passed_barriers.clear();
}

void add_race(Fault* fault, const std::string& element, races::Racer earlier, races::Racer later) {
  if (!samples::wanted || fault == nullptr) return;
  const bool same_block = earlier.block == later.block;
  const auto contender = [&](const races::Racer& racer) {
    return Contender{
        same_block ? thread_name(racer.thread) : thread_name(racer.thread, racer.block),
        writes(racer.touch), place_of(racer.site)};
  };
  unfinished_scene =
      &fault->race.emplace(RaceScene{element,
                                     same_block ? RaceScope::kBlock : RaceScope::kGrid,
                                     {contender(earlier), contender(later)}});
  its_racers = {earlier, later};
  find_barriers();  // The program may end before the launch does.
}

void add_stream_race(Fault* fault, const std::string& element, const Contender& earlier,
                     const Contender& later) {
  if (!samples::wanted || fault == nullptr) return;
  fault->race = {element, RaceScope::kStreams, {earlier, later}};
}

void add_overrun(Fault* fault, const Buffer& buffer, Address address) {
  if (!samples::wanted || fault == nullptr) return;
  const View view = view_of(buffer, address);
  add_bad_index(fault, view.name(), view.index_of(buffer.begin + buffer.bytes),
                view.index_of(address));
}

void add_bad_index(Fault* fault, const std::string& array, std::int64_t length,
                   std::int64_t index) {
  if (!samples::wanted || fault == nullptr) return;
  if (!fault->overrun) fault->overrun = {array, length, index, index};
  OverrunScene& scene = *fault->overrun;
  if (scene.array != array) return;
  scene.farthest =
      scene.index < 0 ? std::min(scene.farthest, index) : std::max(scene.farthest, index);
}

}  // namespace sim::scenes
