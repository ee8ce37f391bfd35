// The one device that there is.

#include "simulator/runtime/engine/device.hpp"

#include <array>
#include <climits>

#include "simulator/runtime/api/calls.hpp"
#include "simulator/runtime/api/streams.hpp"
#include "simulator/runtime/memory/buffers.hpp"

using namespace sim;

namespace {

// The clocks and the bus are there so that programs can divide by them. They measure nothing.
constexpr cudaDeviceProp kProperties = {
    .name = "CUDA Workbook simulator",
    .major = device::kMajor,
    .minor = 0,
    .multiProcessorCount = device::kMultiprocessors,
    .warpSize = device::kWarpSize,
    .maxThreadsPerBlock = device::kMaxThreadsPerBlock,
    .maxThreadsDim = {device::kMaxBlock[0], device::kMaxBlock[1], device::kMaxBlock[2]},
    .maxGridSize = {device::kMaxGrid[0], device::kMaxGrid[1], device::kMaxGrid[2]},
    .maxThreadsPerMultiProcessor = device::kMaxThreadsPerMultiprocessor,
    .maxBlocksPerMultiProcessor = device::kMaxBlocksPerMultiprocessor,
    .regsPerBlock = 65536,
    .regsPerMultiprocessor = 65536,
    .totalGlobalMem = device::kGlobalBytes,
    .totalConstMem = 65536,
    .sharedMemPerBlock = device::kDefaultSharedPerBlock,
    .sharedMemPerBlockOptin = device::kMaxSharedPerBlock,
    .sharedMemPerMultiprocessor = device::kSharedPerMultiprocessor,
    .reservedSharedMemPerBlock = device::kReservedSharedPerBlock,
    .memPitch = INT_MAX,
    .textureAlignment = 512,
    .texturePitchAlignment = 32,
    .memoryBusWidth = 128,
    .l2CacheSize = 1 << 20,
    .canMapHostMemory = 1,
    .concurrentKernels = 1,
    .asyncEngineCount = 2,
    .unifiedAddressing = 1,
    .streamPrioritiesSupported = 1,
    .globalL1CacheSupported = 1,
    .localL1CacheSupported = 1,
    .managedMemory = 1,
    .concurrentManagedAccess = 1,
    .computePreemptionSupported = 1,
    .cooperativeLaunch = 1,
    .hostRegisterSupported = 1,
    .memoryPoolsSupported = 1,
    .clockRate = 1'000'000,
    .memoryClockRate = 1'000'000,
    .deviceOverlap = 1};

std::array<std::size_t, 3> limits = {1024, 8650752, 8 << 20};  // In the order of cudaLimit.

cudaError_t check_device(int device) {
  return end_call(device == 0 ? cudaSuccess : cudaErrorInvalidDevice);
}

cudaError_t check_limit(cudaLimit limit) {
  return end_call(limit < limits.size() ? cudaSuccess : cudaErrorUnsupportedLimit);
}

}  // namespace

cudaError_t cudaGetDeviceCount(int* count) { return answer(count, 1); }
cudaError_t cudaGetDevice(int* device) { return answer(device, 0); }
cudaError_t cudaSetDevice(int device) { return check_device(device); }
cudaError_t cudaSetDeviceFlags(unsigned /*flags*/) { return cudaSuccess; }
cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache /*preference*/) { return cudaSuccess; }
cudaError_t cudaDriverGetVersion(int* version) { return answer(version, CUDART_VERSION); }
cudaError_t cudaRuntimeGetVersion(int* version) { return answer(version, CUDART_VERSION); }

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  if (const cudaError_t error = check_device(device)) return error;
  return answer(properties, kProperties);
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  if (const cudaError_t error = check_device(device)) return error;
  switch (attribute) {
#define SIM_ATTRIBUTE(name, code, property) \
  case name:                                \
    return answer(value, static_cast<int>(kProperties.property));
#include "sim/attributes.def"
#undef SIM_ATTRIBUTE
  }
  return end_call(cudaErrorInvalidValue);
}

cudaError_t cudaDeviceGetLimit(std::size_t* value, cudaLimit limit) {
  if (const cudaError_t error = check_limit(limit)) return error;
  return answer(value, limits[limit]);
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, std::size_t value) {
  if (const cudaError_t error = check_limit(limit)) return error;
  limits[limit] = value;
  return cudaSuccess;
}

cudaError_t cudaMemGetInfo(std::size_t* free_bytes, std::size_t* total_bytes) {
  return api_call([&] {
    if (free_bytes != nullptr) *free_bytes = device::kGlobalBytes - device_bytes_in_use();
    if (total_bytes != nullptr) *total_bytes = device::kGlobalBytes;
    return cudaSuccess;
  });
}

cudaError_t cudaDeviceReset() {
  const HostLock lock;
  wait_for_device();
  forget_errors();
  for (Buffer* buffer : live_buffers()) {
    if (buffer->origin == Origin::kVariable) continue;
    buffer->freed_at = current_site();
    release(*buffer);
  }
  return cudaSuccess;
}
