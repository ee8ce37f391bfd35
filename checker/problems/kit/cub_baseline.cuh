// For baselines that call CUB.
#pragma once

#include "workbook.cuh"

// Calls algorithm(storage, bytes). The first call, which is not timed, also asks CUB how much
// storage it wants and allocates that. Each lambda has a type, and so statics, of its own.
template <typename Algorithm>
void with_cub_storage(Algorithm algorithm) {
  static void* storage = nullptr;
  static size_t bytes = 0;
  if (storage == nullptr) {
    CHECK_CUDA(algorithm(nullptr, bytes));
    CHECK_CUDA(cudaMalloc(&storage, bytes));
  }
  CHECK_CUDA(algorithm(storage, bytes));
}
