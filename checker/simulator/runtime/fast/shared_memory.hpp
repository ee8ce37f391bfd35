// Each worker has its own copy of each __shared__ variable, which its blocks borrow in turn.
#pragma once

#include <cstddef>
#include <vector>

namespace sim::fast {

// Before a worker's first block of a launch.
void forget_shared_in_use();

// For a block that lets another run before it has finished.
void save_shared(std::vector<std::byte>& saved);
void restore_shared(const std::vector<std::byte>& saved);

}  // namespace sim::fast
