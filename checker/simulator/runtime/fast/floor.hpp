// The rest of the runtime serves one thread at a time. A worker may call on it only while it has
// the floor.
#pragma once

namespace sim::fast {

class Floor {
 public:
  Floor();
  Floor(const Floor&) = delete;
  Floor& operator=(const Floor&) = delete;
  ~Floor();
};

// Whether a thread has stopped the launch.
bool is_stopped();

// When all workers have left the launch. Passes on what it printed.
void close_launch();

}  // namespace sim::fast
