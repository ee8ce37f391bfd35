// Getting memory of every kind, and giving it back.

#include <fmt/core.h>
#include <sim/abi.h>

#include "simulator/runtime/api/calls.hpp"
#include "simulator/runtime/api/graphs.hpp"
#include "simulator/runtime/api/streams.hpp"
#include "simulator/runtime/observers/races.hpp"
#include "simulator/runtime/report/faults.hpp"
#include "simulator/runtime/report/words.hpp"

using namespace sim;

namespace {

constexpr std::size_t kPitchAlignment = 512;

cudaError_t allocate_for(void** pointer, std::size_t bytes, Memory memory) {
  if (pointer == nullptr) return cudaErrorInvalidValue;
  *pointer = nullptr;
  if (bytes == 0) return cudaSuccess;
  if (bytes > device::kGlobalBytes - device_bytes_in_use()) return cudaErrorMemoryAllocation;
  Buffer* const buffer = allocate(memory, Origin::kAllocated, bytes);
  if (buffer == nullptr) return cudaErrorMemoryAllocation;
  buffer->allocated_at = current_site();
  *pointer = pointer_to(buffer->begin);
  return cudaSuccess;
}

// The buffer that `call` may free. If there is none, that is reported.
Buffer* buffer_to_free(const char* call, const void* pointer, bool frees_pinned) {
  Buffer* const buffer = buffer_near(address_of(pointer));
  Report refusal{.kind = FaultKind::kHostPointer, .title = fmt::format("{} fails", call)};
  if (buffer == nullptr || buffer->origin != Origin::kAllocated) {
    refusal.message = "CUDA did not allocate the memory that this pointer points to";
    refusal.advice = "Memory from malloc goes back with free, and memory from new with delete.";
  } else if (buffer->freed) {
    refusal.kind = FaultKind::kUseAfterFree;
    refusal.related = {buffer->freed_at};
    refusal.message =
        fmt::format("{} was already freed on {}", name_of(*buffer), line_of(buffer->freed_at));
    refusal.advice = "Free each buffer once. Are two pointers to it both being freed?";
  } else if (address_of(pointer) != buffer->begin) {
    refusal.kind = FaultKind::kDevicePointer;
    refusal.message = fmt::format("the pointer is to {}, not to its start",
                                  view_of(*buffer, buffer->begin).element_at(address_of(pointer)));
    refusal.advice = "Free the very pointer that the allocation returned.";
  } else if ((buffer->memory == Memory::kPinned) != frees_pinned) {
    if (frees_pinned) refusal.kind = FaultKind::kDevicePointer;
    refusal.related = {buffer->allocated_at};
    refusal.message =
        fmt::format("{} is {} memory", name_of(*buffer), frees_pinned ? "device" : "pinned host");
    refusal.advice = "cudaMalloc goes with cudaFree, and cudaMallocHost with cudaFreeHost.";
  } else {
    return buffer;
  }
  refusal.site = current_site();
  report(refusal);
  return nullptr;
}

// Freeing waits for the whole device first.
cudaError_t free_buffer(const char* call, void* pointer, bool frees_pinned) {
  if (pointer == nullptr) return cudaSuccess;
  Buffer* const buffer = buffer_to_free(call, pointer, frees_pinned);
  if (buffer == nullptr) return cudaErrorInvalidValue;
  if (const cudaError_t error = wait_for_device()) return error;
  buffer->freed_at = current_site();
  release(*buffer);
  return cudaSuccess;
}

// To other streams, allocating or freeing in a stream is like writing the whole buffer.
cudaError_t overwrite_in_stream(const char* call, Buffer& buffer, cudaStream_t handle) {
  const Stream* const stream = find_stream(handle);
  if (stream != nullptr && stream->captured.is_active()) unsupported("allocation inside a graph");
  const auto run = [&buffer] {
    races::on_transfer(buffer, {0, buffer.bytes}, true);
    return cudaSuccess;
  };
  return submit(handle, {call, current_site(), run}, FaultKind::kLaunch);
}

cudaError_t check_managed(const void* pointer, std::size_t bytes) {
  const Buffer* const buffer = buffer_near(address_of(pointer));
  const bool is_managed = buffer != nullptr && buffer->memory == Memory::kManaged &&
                          !buffer->freed && buffer->holds(address_of(pointer), bytes);
  return is_managed ? cudaSuccess : cudaErrorInvalidValue;
}

}  // namespace

cudaError_t cudaMalloc(void** pointer, std::size_t bytes) {
  return api_call([&] { return allocate_for(pointer, bytes, Memory::kDevice); });
}

cudaError_t cudaMallocPitch(void** pointer, std::size_t* pitch, std::size_t row_bytes,
                            std::size_t rows) {
  return api_call([&] {
    if (pitch == nullptr) return cudaErrorInvalidValue;
    if (row_bytes > device::kGlobalBytes) return cudaErrorMemoryAllocation;
    *pitch = (row_bytes + kPitchAlignment - 1) / kPitchAlignment * kPitchAlignment;
    if (*pitch != 0 && rows > device::kGlobalBytes / *pitch) return cudaErrorMemoryAllocation;
    return allocate_for(pointer, *pitch * rows, Memory::kDevice);
  });
}

cudaError_t cudaMallocManaged(void** pointer, std::size_t bytes, unsigned /*flags*/) {
  return api_call([&] { return allocate_for(pointer, bytes, Memory::kManaged); });
}

cudaError_t cudaMallocHost(void** pointer, std::size_t bytes) {
  return api_call([&] { return allocate_for(pointer, bytes, Memory::kPinned); });
}

cudaError_t cudaHostAlloc(void** pointer, std::size_t bytes, unsigned /*flags*/) {
  return cudaMallocHost(pointer, bytes);
}

cudaError_t cudaMallocAsync(void** pointer, std::size_t bytes, cudaStream_t stream) {
  return api_call([&] {
    const cudaError_t error = allocate_for(pointer, bytes, Memory::kDevice);
    if (error != cudaSuccess || bytes == 0) return error;
    return overwrite_in_stream("cudaMallocAsync", *buffer_near(address_of(*pointer)), stream);
  });
}

cudaError_t cudaFree(void* pointer) {
  return api_call([&] { return free_buffer("cudaFree", pointer, false); });
}

cudaError_t cudaFreeHost(void* pointer) {
  return api_call([&] { return free_buffer("cudaFreeHost", pointer, true); });
}

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) {
  return api_call([&] {
    if (pointer == nullptr) return cudaSuccess;
    Buffer* const buffer = buffer_to_free("cudaFreeAsync", pointer, false);
    if (buffer == nullptr) return cudaErrorInvalidValue;
    if (const cudaError_t error = overwrite_in_stream("cudaFreeAsync", *buffer, stream))
      return error;
    buffer->freed_at = current_site();
    release(*buffer);
    return cudaSuccess;
  });
}

cudaError_t cudaHostRegister(void* pointer, std::size_t bytes, unsigned /*flags*/) {
  return api_call([&] {
    const Address begin = address_of(pointer);
    if (pointer == nullptr || bytes == 0 || region.range.contains(begin))
      return cudaErrorInvalidValue;
    if (buffer_near(begin) != nullptr || buffer_near(begin + bytes - 1) != nullptr) {
      return cudaErrorHostMemoryAlreadyRegistered;
    }
    register_host_memory(begin, bytes).allocated_at = current_site();
    return cudaSuccess;
  });
}

cudaError_t cudaHostUnregister(void* pointer) {
  return api_call([&] {
    Buffer* const buffer = registered_buffer_at(address_of(pointer));
    if (buffer == nullptr) return cudaErrorHostMemoryNotRegistered;
    if (const cudaError_t error = wait_for_device()) return error;
    release(*buffer);
    return cudaSuccess;
  });
}

cudaError_t cudaHostGetDevicePointer(void** device, void* host, unsigned /*flags*/) {
  return api_call([&] {
    const Buffer* const buffer = buffer_near(address_of(host));
    if (buffer == nullptr || buffer->memory != Memory::kPinned) return cudaErrorInvalidValue;
    return answer(device, host);
  });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
  return api_call([&] {
    void* const address = const_cast<void*>(pointer);
    const Buffer* const buffer = buffer_near(address_of(pointer));
    if (buffer == nullptr || buffer->freed || !buffer->holds(address_of(pointer), 1)) {
      return answer(attributes,
                    cudaPointerAttributes{cudaMemoryTypeUnregistered, -2, nullptr, address});
    }
    cudaPointerAttributes found{cudaMemoryTypeDevice, 0, address, nullptr};
    if (buffer->host_may_touch()) {
      found.type = buffer->memory == Memory::kPinned ? cudaMemoryTypeHost : cudaMemoryTypeManaged;
      found.hostPointer = address;
    }
    return answer(attributes, found);
  });
}

// Managed memory is always where it is wanted, so the hints are only checked.

cudaError_t cudaMemPrefetchAsync(const void* pointer, std::size_t bytes, int /*device*/,
                                 cudaStream_t stream) {
  return api_call([&] {
    return find_stream(stream) ? check_managed(pointer, bytes) : cudaErrorInvalidResourceHandle;
  });
}

cudaError_t cudaMemPrefetchAsync(const void* pointer, std::size_t bytes, cudaMemLocation location,
                                 unsigned /*flags*/, cudaStream_t stream) {
  return cudaMemPrefetchAsync(pointer, bytes, location.id, stream);
}

cudaError_t cudaMemAdvise(const void* pointer, std::size_t bytes, cudaMemoryAdvise /*advice*/,
                          int /*device*/) {
  return api_call([&] { return check_managed(pointer, bytes); });
}

cudaError_t cudaMemAdvise(const void* pointer, std::size_t bytes, cudaMemoryAdvise advice,
                          cudaMemLocation location) {
  return cudaMemAdvise(pointer, bytes, advice, location.id);
}
