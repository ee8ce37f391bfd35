// Copies and memsets as work. One that a card would refuse is reported even if its error code is
// ignored. Each is described in three dimensions, and `call` is its name in messages.
#pragma once

#include "simulator/runtime/api/work.hpp"
#include "simulator/runtime/memory/buffers.hpp"

namespace sim {

struct Copy {
  enum class Symbol { kNeither, kDestination, kSource };

  cudaMemcpy3DParms params;
  Symbol symbol = Symbol::kNeither;
};

Copy copy_of_rows(void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch,
                  std::size_t row_bytes, std::size_t rows, cudaMemcpyKind kind);
Copy copy_of_bytes(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind);
Copy copy_to_symbol(const void* symbol, const void* from, std::size_t bytes, std::size_t offset,
                    cudaMemcpyKind kind);
Copy copy_from_symbol(void* to, const void* symbol, std::size_t bytes, std::size_t offset,
                      cudaMemcpyKind kind);

struct Fill {
  cudaPitchedPtr to;
  cudaExtent extent;  // Its width is in bytes.
  unsigned value;
  unsigned element_bytes = 1;
};

inline bool is_empty(cudaExtent extent) {
  return extent.width == 0 || extent.height == 0 || extent.depth == 0;
}

Prepared prepare_copy(const char* call, const Copy& copy);
Prepared prepare_fill(const char* call, const Fill& fill);

// Null unless it is the address of a __device__, __constant__ or __managed__ variable.
Buffer* variable_at(const void* symbol);

// Whether it is the host's own memory, pinned or managed.
bool is_host_visible(const void* pointer);

}  // namespace sim
