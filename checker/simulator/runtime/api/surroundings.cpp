// What a kernel can ask about its launch and its pointers.

#include <sim/control.h>

#include "simulator/runtime/engine/grid.hpp"
#include "simulator/runtime/memory/buffers.hpp"

bool sim::launch_is_cooperative() {
  return current.launch != nullptr && current.launch->config.cooperative;
}

sim::AddressSpace sim::address_space_of(const volatile void* pointer) {
  const Buffer* const buffer = buffer_near(address_of(pointer));
  if (buffer == nullptr) return AddressSpace::kLocal;
  if (buffer->memory == Memory::kShared) return AddressSpace::kShared;
  return buffer->memory == Memory::kConstant ? AddressSpace::kConstant : AddressSpace::kGlobal;
}
