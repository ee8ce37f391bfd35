// Reads of memory that nothing has written.
#pragma once

#include "simulator/runtime/engine/requests.hpp"

namespace sim::initialisation {

void on_unwritten_read(const Thread& thread, const Access& access);

// Only an access that is wholly unset counts, since a struct may be copied with its padding.
inline void on_access(const Thread& thread, const Access& access) {
  ByteSet& written = access.buffer->written;
  if (access.use != Use::kWrite && !written.has_any(access.offset(), access.bytes)) [[unlikely]] {
    on_unwritten_read(thread, access);
  }
  if (access.use != Use::kRead) written.insert(access.offset(), access.bytes);
}

void on_host_access(Buffer& buffer, std::size_t offset, std::size_t bytes, Use use);

// Before a copy. A null buffer is ordinary host memory.
void on_copy(Buffer* to, std::size_t to_offset, Buffer* from, std::size_t from_offset,
             std::size_t bytes);

// Counts these bytes as written, if they are in a buffer.
void excuse(Address address, std::size_t bytes);

}  // namespace sim::initialisation
