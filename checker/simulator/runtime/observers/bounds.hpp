// Whether an access is to memory that the code may use: out-of-bounds, use-after-free, misaligned,
// host-pointer and device-pointer faults.
#pragma once

#include "simulator/runtime/engine/requests.hpp"
#include "simulator/runtime/observers/array_indices.hpp"

namespace sim::bounds {

void on_launch();
void on_launch_end();

// Deals with every access but the usual one. It stops the kernel if a card would have.
bool admit_unusual(Thread& thread, Access& access);

// Sets the access's buffer, and returns whether the other observers should see it.
inline bool admit(Thread& thread, Access& access) {
  Buffer* const buffer = access.buffer = buffer_near(access.address);
  const bool aligned = access.shape == Shape::kPieces || (access.address & (access.bytes - 1)) == 0;
  if (buffer != nullptr && buffer->open && buffer->holds(access.address, access.bytes) && aligned &&
      buffer->memory != Memory::kConstant && !array_indices::any_pending) [[likely]] {
    return true;
  }
  return admit_unusual(thread, access);
}

// Likewise for the host, whose program ends if a real one would have.
bool admit_host(Buffer& buffer, Address address, std::size_t bytes, Use use);
void report_unobserved_host_access(const Buffer& buffer, Address address);

}  // namespace sim::bounds
