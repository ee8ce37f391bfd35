// Accesses by single threads, and the requests that they make up when a warp makes them together.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "simulator/runtime/engine/grid.hpp"
#include "simulator/runtime/memory/buffers.hpp"

namespace sim {

enum class Use : std::uint8_t { kRead, kWrite, kAtomic };

// What the instrumentation tells of how the card would carry out an access.
enum class Shape : std::uint8_t {
  kWhole,    // In one piece, which must be aligned to its size.
  kPieces,   // In pieces, because the type is odd in size or less aligned than that.
  kUntyped,  // Either: it reaches us as a memcpy.
};

struct Access {
  Address address = 0;
  std::size_t bytes = 0;
  Use use = Use::kRead;
  Shape shape = Shape::kWhole;
  bool is_volatile = false;
  Caller from;

  // Filled in once the access is known to be within a buffer.
  Buffer* buffer = nullptr;
  Site site = 0;

  std::size_t offset() const { return address - buffer->begin; }
};

struct Request {
  Address pc;
  std::size_t bytes;
  Use use;
  Shape shape;
  Memory memory;
  const Buffer* buffer;  // That of its first lane.
  Site site;
  LaneMask lanes;
  std::array<Address, kWarpSize> addresses;
};

// The requests of one step. Its lanes run the same instructions, so each lane's next access most
// often belongs to the request after that of its last.
class StepRequests {
 public:
  void begin_step() { count_ = 0; }
  void begin_lane() { next_ = 0; }
  std::span<const Request> all() const { return {requests_.data(), count_}; }

  // Returns the site of the access, which is looked up once for the whole request.
  [[gnu::always_inline]] Site add(const Thread& thread, const Access& access) {
    while (next_ < count_ && !matches(requests_[next_], access)) ++next_;
    if (next_ == count_) append(thread, access);
    Request& request = requests_[next_++];
    request.lanes |= lane_bit(thread.lane());
    request.addresses[thread.lane()] = access.address;
    return request.site;
  }

 private:
  static bool matches(const Request& request, const Access& access) {
    return request.pc == access.from.pc && request.bytes == access.bytes &&
           request.use == access.use && request.memory == access.buffer->memory;
  }

  [[gnu::noinline]] void append(const Thread& thread, const Access& access) {
    if (count_ == requests_.size()) requests_.emplace_back();
    Request& request = requests_[count_++];
    request.pc = access.from.pc;
    request.bytes = access.bytes;
    request.use = access.use;
    request.shape = access.shape;
    request.memory = access.buffer->memory;
    request.buffer = access.buffer;
    request.site = thread.site(access.from);
    request.lanes = 0;
  }

  std::vector<Request> requests_;
  std::size_t count_ = 0;
  std::size_t next_ = 0;
};

inline StepRequests step_requests;

}  // namespace sim
