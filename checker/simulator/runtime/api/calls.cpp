#include "simulator/runtime/api/calls.hpp"

#include <sim/abi.h>

#include <cstdio>
#include <mutex>
#include <string>
#include <utility>

#include "simulator/runtime/engine/grid.hpp"
#include "simulator/runtime/fast/fast.hpp"
#include "simulator/runtime/report/faults.hpp"

namespace sim {
namespace {

// Output beyond this is passed on early, so that a kernel that prints for ever is seen to.
constexpr std::size_t kMostHeldOutput = 1 << 20;

constexpr const char* kHostApiInKernel = "launches and other calls of the host API inside a kernel";

std::recursive_mutex host_mutex;
thread_local cudaError_t last_error = cudaSuccess;
cudaError_t device_error = cudaSuccess;
cudaError_t stuck_error = cudaSuccess;
std::string device_output;
Site printing_launch = 0;

}  // namespace

HostLock::HostLock() {
  if (fast::in_kernel) unsupported(kHostApiInKernel);  // The launch holds the lock until it ends.
  host_mutex.lock();
}
HostLock::~HostLock() { host_mutex.unlock(); }

cudaError_t begin_call() {
  if (running != nullptr) unsupported(kHostApiInKernel);
  if (underway != nullptr) return cudaErrorNotPermitted;  // From a host function in a stream.
  return stuck_error;
}

cudaError_t end_call(cudaError_t result) {
  if (result != cudaSuccess) last_error = result;
  return result;
}

void fail_device(cudaError_t error) { device_error = error; }
bool device_has_failed() { return device_error != cudaSuccess; }

cudaError_t hear_from_device() {
  flush_device_output();
  return stuck_error = device_error;
}

void forget_errors() { last_error = device_error = stuck_error = cudaSuccess; }

void device_print(const char* text, std::size_t bytes) {
  if (fast::holds_back({text, bytes})) return;
  device_output.append(text, bytes);
  if (current.launch != nullptr) printing_launch = current.launch->site;
  if (device_output.size() > kMostHeldOutput) flush_device_output();
}

void flush_device_output() {
  std::fwrite(device_output.data(), 1, device_output.size(), stdout);
  device_output.clear();
}

void drop_device_output() {
  if (device_output.empty()) return;
  device_output.clear();
  report(
      {.kind = FaultKind::kLaunch,
       .severity = Severity::kWarning,
       .site = printing_launch,
       .title = "a kernel's output is lost",
       .message = "the program ended without waiting for this kernel, so its printf shows nothing",
       .advice = "Call cudaDeviceSynchronize() before main returns."});
}

}  // namespace sim

// Even an error that sticks is cleared here, as on a card. The next call returns it again.
cudaError_t cudaGetLastError() { return std::exchange(sim::last_error, cudaSuccess); }
cudaError_t cudaPeekAtLastError() { return sim::last_error; }

const char* cudaGetErrorName(cudaError_t error) {
  switch (error) {
#define SIM_ERROR(name, code, text) \
  case name:                        \
    return #name;
#include "sim/errors.def"
#undef SIM_ERROR
  }
  return "unrecognized error code";
}

const char* cudaGetErrorString(cudaError_t error) {
  switch (error) {
#define SIM_ERROR(name, code, text) \
  case name:                        \
    return text;
#include "sim/errors.def"
#undef SIM_ERROR
  }
  return "unrecognized error code";
}
