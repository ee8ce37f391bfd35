// What can be asked or told about a kernel, and how many of its blocks a multiprocessor holds.

#include <algorithm>
#include <map>

#include "simulator/runtime/api/calls.hpp"
#include "simulator/runtime/api/declarations.hpp"
#include "simulator/runtime/engine/grid.hpp"

using namespace sim;

namespace {

// No compiler has assigned registers, so each kernel is taken to need too few to matter.
constexpr int kRegistersPerThread = 32;
constexpr std::size_t kSharedUnit = 128;

std::map<const void*, int> carveouts;

// A launch may have shown shared memory that the declaration did not.
cudaFuncAttributes attributes_of(const void* function) {
  const Kernel& kernel = kernel_at(function);
  const KernelDeclaration& declared = declaration_of(function);
  const std::size_t shared_bytes = std::max(declared.shared_bytes, kernel.static_shared_bytes);
  const int unasked =
      static_cast<int>(device::kDefaultSharedPerBlock) - static_cast<int>(shared_bytes);
  const auto carveout = carveouts.find(function);
  return {.sharedSizeBytes = shared_bytes,
          .maxThreadsPerBlock =
              declared.max_threads != 0 ? declared.max_threads : device::kMaxThreadsPerBlock,
          .numRegs = kRegistersPerThread,
          .ptxVersion = device::kMajor * 10,
          .binaryVersion = device::kMajor * 10,
          .maxDynamicSharedSizeBytes = kernel.max_dynamic_shared_bytes >= 0
                                           ? kernel.max_dynamic_shared_bytes
                                           : std::max(unasked, 0),
          .preferredShmemCarveout =
              carveout != carveouts.end() ? carveout->second : cudaSharedmemCarveoutDefault};
}

// As on a card, launch bounds do not count here.
int resident_blocks(const cudaFuncAttributes& kernel, int block_size, std::size_t dynamic_bytes) {
  if (block_size > device::kMaxThreadsPerBlock ||
      dynamic_bytes > static_cast<std::size_t>(kernel.maxDynamicSharedSizeBytes)) {
    return 0;
  }
  const int warps = (block_size + kWarpSize - 1) / kWarpSize;
  const std::size_t shared_units =
      (kernel.sharedSizeBytes + dynamic_bytes + device::kReservedSharedPerBlock + kSharedUnit - 1) /
      kSharedUnit;
  return std::min(
      {device::kMaxBlocksPerMultiprocessor,
       device::kMaxThreadsPerMultiprocessor / kWarpSize / warps,
       static_cast<int>(device::kSharedPerMultiprocessor / kSharedUnit / shared_units)});
}

cudaError_t with_kernel(const void* function, auto body) {
  return api_call([&] {
    if (declaration_of(function).name.empty()) return error_for_non_kernel(function);
    return body(attributes_of(function));
  });
}

cudaError_t check_kernel(const void* function) {
  return with_kernel(function, [](const cudaFuncAttributes&) { return cudaSuccess; });
}

}  // namespace

cudaError_t cudaFuncGetName(const char** name, const void* function) {
  return with_kernel(function, [&](const cudaFuncAttributes&) {
    return answer(name, declaration_of(function).symbol.c_str());
  });
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* function) {
  return with_kernel(function,
                     [&](const cudaFuncAttributes& kernel) { return answer(attributes, kernel); });
}

cudaError_t cudaFuncSetAttribute(const void* function, cudaFuncAttribute attribute, int value) {
  return with_kernel(function, [&](const cudaFuncAttributes& kernel) {
    if (attribute == cudaFuncAttributePreferredSharedMemoryCarveout &&
        value >= cudaSharedmemCarveoutDefault && value <= cudaSharedmemCarveoutMaxShared) {
      return answer(&carveouts[function], value);
    }
    if (attribute == cudaFuncAttributeMaxDynamicSharedMemorySize && value >= 0 &&
        kernel.sharedSizeBytes + value <= device::kMaxSharedPerBlock) {
      return answer(&kernel_at(function).max_dynamic_shared_bytes, value);
    }
    return cudaErrorInvalidValue;
  });
}

cudaError_t cudaFuncSetCacheConfig(const void* function, cudaFuncCache /*preference*/) {
  return check_kernel(function);
}

cudaError_t cudaFuncSetSharedMemConfig(const void* function, cudaSharedMemConfig /*banks*/) {
  return check_kernel(function);
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* function,
                                                          int block_size, size_t shared_bytes) {
  return with_kernel(function, [&](const cudaFuncAttributes& kernel) {
    if (block_size <= 0) return cudaErrorInvalidValue;
    return answer(blocks, resident_blocks(kernel, block_size, shared_bytes));
  });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
    int* blocks, const void* function, int block_size, size_t shared_bytes, unsigned /*flags*/) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, function, block_size, shared_bytes);
}

// A card's answer does not allow for the bytes that each block has reserved, so nor does this.
cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t* shared_bytes, const void* function,
                                                      int blocks, int block_size) {
  return with_kernel(function, [&](const cudaFuncAttributes& kernel) {
    if (blocks <= 0 || block_size <= 0 || resident_blocks(kernel, block_size, 0) < blocks) {
      return cudaErrorInvalidValue;
    }
    const std::size_t share = device::kSharedPerMultiprocessor / blocks / kSharedUnit * kSharedUnit;
    return answer(shared_bytes, std::min<std::size_t>(share - kernel.sharedSizeBytes,
                                                      kernel.maxDynamicSharedSizeBytes));
  });
}
