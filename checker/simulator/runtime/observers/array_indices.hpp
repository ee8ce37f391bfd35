// Indices past the end of a declared array. Only the compiler's own check can see those that stay
// inside something larger: tile[3][17], a member of a struct, a local array.
#pragma once

#include <cstdint>

#include "simulator/runtime/engine/requests.hpp"

namespace sim::array_indices {

// These are laid out as the undefined-behaviour sanitizer emits them.
struct SourceLocation {
  const char* file;
  std::uint32_t line;
  std::uint32_t column;
};

struct TypeDescriptor {
  std::uint16_t kind;
  std::uint16_t info;  // For an integer: twice the logarithm of its bits, plus one if it is signed.
  char name[1];
};

struct Check {
  SourceLocation location;
  const TypeDescriptor* array;
  const TypeDescriptor* index;
};

void on_launch();
void on_bad_index(const Thread& thread, const Check& check, std::uintptr_t index, Caller from);

// A bad index into a named variable is held back until an access uses it. The access gives the
// other indices, and an address that is only computed is no fault.
inline bool any_pending = false;
bool report_if_pending(const Thread& thread, const Access& access);

}  // namespace sim::array_indices
