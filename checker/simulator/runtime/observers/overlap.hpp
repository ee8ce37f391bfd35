// Which copies a card would be free to make while a kernel runs: those between pinned and device
// memory that nothing puts before or after that kernel. Each is counted once, with one such kernel.
#pragma once

#include <cstddef>

#include "simulator/runtime/memory/buffers.hpp"

namespace sim::overlap {

void on_launch();

// A buffer is null for ordinary host memory.
void on_copy(const Buffer* to, const Buffer* from, std::size_t bytes);

}  // namespace sim::overlap
