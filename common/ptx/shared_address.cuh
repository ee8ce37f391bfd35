// How PTX names a place in shared memory.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

// A C++ pointer has 64 bits and may lead anywhere. An instruction that works only on shared memory
// takes a 32-bit offset into it instead.
__device__ inline uint32_t shared_address(const void* pointer) {
  return static_cast<uint32_t>(__cvta_generic_to_shared(pointer));
}
