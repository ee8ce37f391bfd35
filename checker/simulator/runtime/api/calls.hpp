// What all calls of the host API share: one at a time, the last error, and errors that stick.
#pragma once

#include <cuda_runtime_api.h>

namespace sim {

// The runtime serves one host thread at a time. A thread may hold this more than once.
class HostLock {
 public:
  HostLock();
  HostLock(const HostLock&) = delete;
  HostLock& operator=(const HostLock&) = delete;
  ~HostLock();
};

// The error that has spoilt the device, if the host has learnt of one.
cudaError_t begin_call();
cudaError_t end_call(cudaError_t result);

cudaError_t api_call(auto body) {
  const HostLock lock;
  const cudaError_t stuck = begin_call();
  return end_call(stuck != cudaSuccess ? stuck : body());
}

// For a call that only answers a question.
template <typename T, typename Value>
cudaError_t answer(T* result, Value value) {
  const HostLock lock;
  if (result != nullptr) *result = std::move(value);
  return end_call(result != nullptr ? cudaSuccess : cudaErrorInvalidValue);
}

// There is one device, whose number is 0.
inline cudaError_t check_device(int device) {
  return end_call(device == 0 ? cudaSuccess : cudaErrorInvalidDevice);
}

// A kernel has failed. As on a card, the host learns of it only when it next waits.
void fail_device(cudaError_t error);
bool device_has_failed();

// The host has waited for the device: returns the error that it learns of.
cudaError_t hear_from_device();
void forget_errors();

void flush_device_output();
void drop_device_output();

}  // namespace sim
