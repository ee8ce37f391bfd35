// What a kernel's source says of it, for the calls that ask before it has run.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <string>

namespace sim {

struct KernelDeclaration {
  std::string symbol;
  std::string name;              // Empty if the function is not a kernel.
  int max_threads = 0;           // From __launch_bounds__.
  std::size_t shared_bytes = 0;  // In its own body. The functions that it calls may declare more.
};

const KernelDeclaration& declaration_of(const void* function);

inline cudaError_t error_for_non_kernel(const void* function) {
  return function == nullptr ? cudaErrorInvalidDeviceFunction : cudaErrorInvalidResourceHandle;
}

}  // namespace sim
