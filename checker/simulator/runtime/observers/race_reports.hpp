// Putting a race into words.
#pragma once

#include <cstdint>

#include "simulator/runtime/memory/buffers.hpp"

namespace sim::races {

struct Racer {
  std::uint64_t block;
  unsigned thread;
  Site site;
  Touch touch;
  Time time;
};

// Between two threads of the running launch.
struct Race {
  const Buffer* buffer;
  std::size_t offset;
  Racer earlier;
  Racer later;

  // These choose the advice.
  bool is_volatile;
  bool kernel_uses_atomics;
  bool writer_read_first;  // The earlier thread made the later one's read too, and then wrote.
  bool is_rewrite;  // The later thread's block has made that very write before, as in a loop.
};

void report_race(const Race& race);

// What a whole operation, or the host, did to a place.
struct Deed {
  Site site;  // 0 stands for that of the operation.
  bool writes;
  Time time = 0;
};

// Between the operation underway, or else the host, and an earlier operation.
void report_unordered_work(const Buffer& buffer, std::size_t offset, Deed later, Deed earlier);

}  // namespace sim::races
