// Launching a kernel, and asking or telling things about one.

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <memory>
#include <new>

#include "simulator/runtime/api/calls.hpp"
#include "simulator/runtime/api/streams.hpp"
#include "simulator/runtime/engine/scheduler.hpp"
#include "simulator/runtime/observers/launches.hpp"

namespace sim {
namespace {

// No compiler has assigned registers, so each kernel is taken to need too few to matter.
constexpr int kRegistersPerThread = 32;

// A captured launch outlives the arguments that it was given.
std::shared_ptr<void> copy_of_closure(const KernelCall& call) {
  static constexpr std::align_val_t kAlignment{128};
  void* const copy = ::operator new(call.closure_bytes, kAlignment);
  std::memcpy(copy, call.closure, call.closure_bytes);
  return {copy, [](void* closure) { ::operator delete(closure, kAlignment); }};
}

// A refusal is returned at once. Any other error spoils the device.
cudaError_t run_kernel(const LaunchConfig& config, const KernelCall& call, Site site) {
  const cudaError_t error = run_grid(config, call, site);
  if (error == cudaSuccess || error == cudaErrorInvalidValue) return error;
  fail_device(error);
  return cudaSuccess;
}

int resident_blocks(const Kernel& kernel, int block_size, std::size_t dynamic_shared_bytes) {
  constexpr std::size_t kSharedUnit = 128;
  const int most_threads =
      kernel.max_threads != 0 ? kernel.max_threads : device::kMaxThreadsPerBlock;
  const std::size_t most_dynamic = kernel.max_dynamic_shared_bytes >= 0
                                       ? kernel.max_dynamic_shared_bytes
                                       : device::kDefaultSharedPerBlock;
  if (block_size > most_threads || dynamic_shared_bytes > most_dynamic) return 0;
  const int warps = (block_size + kWarpSize - 1) / kWarpSize;
  const std::size_t shared_units = (kernel.static_shared_bytes + dynamic_shared_bytes +
                                    device::kReservedSharedPerBlock + kSharedUnit - 1) /
                                   kSharedUnit;
  return std::min(
      {device::kMaxBlocksPerMultiprocessor,
       device::kMaxThreadsPerMultiprocessor / kWarpSize / warps,
       static_cast<int>(device::kSharedPerMultiprocessor / kSharedUnit / shared_units)});
}

cudaError_t with_kernel(const void* function, auto body) {
  return api_call([&] {
    if (!image().code.contains(address_of(function))) return cudaErrorInvalidDeviceFunction;
    return body(kernel_at(function));
  });
}

}  // namespace

void launch(const LaunchConfig& config, const KernelCall& call) {
  api_call([&] {
    const Site site = current_site();
    if (const cudaError_t error = launches::check_config(config, call.name, site)) return error;
    const auto run = [config, call, site, closure = copy_of_closure(call)] {
      return run_kernel(config, {call.name, call.run, closure.get(), call.closure_bytes}, site);
    };
    return submit(config.stream, {fmt::format("the kernel {}", call.name), site, run},
                  FaultKind::kLaunch);
  });
}

}  // namespace sim

using namespace sim;

cudaError_t cudaFuncSetAttribute(const void* function, cudaFuncAttribute attribute, int value) {
  return with_kernel(function, [&](Kernel& kernel) {
    if (attribute == cudaFuncAttributePreferredSharedMemoryCarveout) {
      return value >= -1 && value <= 100 ? cudaSuccess : cudaErrorInvalidValue;
    }
    if (value < 0 || kernel.static_shared_bytes + value > device::kMaxSharedPerBlock) {
      return cudaErrorInvalidValue;
    }
    kernel.max_dynamic_shared_bytes = value;
    return cudaSuccess;
  });
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* function) {
  return with_kernel(function, [&](const Kernel& kernel) {
    const auto unasked =
        static_cast<int>(device::kDefaultSharedPerBlock - kernel.static_shared_bytes);
    return answer(
        attributes,
        cudaFuncAttributes{
            .sharedSizeBytes = kernel.static_shared_bytes,
            .maxThreadsPerBlock =
                kernel.max_threads != 0 ? kernel.max_threads : device::kMaxThreadsPerBlock,
            .numRegs = kRegistersPerThread,
            .ptxVersion = device::kMajor * 10,
            .binaryVersion = device::kMajor * 10,
            .maxDynamicSharedSizeBytes =
                kernel.max_dynamic_shared_bytes >= 0 ? kernel.max_dynamic_shared_bytes : unasked,
            .preferredShmemCarveout = cudaSharedmemCarveoutDefault});
  });
}

cudaError_t cudaFuncSetCacheConfig(const void* function, cudaFuncCache /*preference*/) {
  return with_kernel(function, [](const Kernel&) { return cudaSuccess; });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* function,
                                                          int block_size,
                                                          std::size_t shared_bytes) {
  return with_kernel(function, [&](const Kernel& kernel) {
    if (block_size <= 0) return cudaErrorInvalidValue;
    return answer(blocks, resident_blocks(kernel, block_size, shared_bytes));
  });
}

cudaError_t cudaOccupancyMaxPotentialBlockSize(int* min_grid_size, int* block_size,
                                               const void* function, std::size_t shared_bytes,
                                               int block_size_limit) {
  return with_kernel(function, [&](const Kernel& kernel) {
    if (min_grid_size == nullptr || block_size == nullptr) return cudaErrorInvalidValue;
    const int limit = block_size_limit > 0 ? block_size_limit : device::kMaxThreadsPerBlock;
    *min_grid_size = *block_size = 0;
    for (int size = std::min(limit, device::kMaxThreadsPerBlock); size > 0;
         size = (size - 1) / kWarpSize * kWarpSize) {
      const int blocks = device::kMultiprocessors * resident_blocks(kernel, size, shared_bytes);
      if (blocks * size <= *min_grid_size * *block_size) continue;
      *min_grid_size = blocks;
      *block_size = size;
    }
    return cudaSuccess;
  });
}
