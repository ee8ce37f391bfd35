// Launches that are written as calls, with the arguments in an array of pointers.
#pragma once

#include <cuda_runtime_api.h>
#include <sim/launch.h>

#include <utility>

namespace sim {

template <typename... P, std::size_t... kIndex>
cudaError_t launch_unpacked(const LaunchConfig& config, void (*kernel)(P...), void** arguments,
                            std::index_sequence<kIndex...>) {
  const cudaError_t earlier = cudaPeekAtLastError();
  launch_with(config, "the kernel", kernel,
              Argument<P>{*static_cast<std::decay_t<P>*>(arguments[kIndex])}...);
  return cudaPeekAtLastError() == earlier ? cudaSuccess : cudaPeekAtLastError();
}

template <typename... P>
cudaError_t launch_call(const LaunchConfig& config, void (*kernel)(P...), void** arguments) {
  return launch_unpacked(config, kernel, arguments, std::index_sequence_for<P...>{});
}

// The rewriter removes a cast to void* that stands in the call itself.
inline cudaError_t launch_call(const LaunchConfig&, const void*, void**) {
  unsupported("a launch through a kernel's address that was kept as a void*");
}

}  // namespace sim

template <typename Kernel>
cudaError_t cudaLaunchKernel(Kernel* kernel, dim3 grid, dim3 block, void** arguments,
                             std::size_t shared_bytes = 0, cudaStream_t stream = nullptr) {
  return sim::launch_call({grid, block, shared_bytes, stream, false}, kernel, arguments);
}

template <typename Kernel>
cudaError_t cudaLaunchCooperativeKernel(Kernel* kernel, dim3 grid, dim3 block, void** arguments,
                                        std::size_t shared_bytes = 0,
                                        cudaStream_t stream = nullptr) {
  return sim::launch_call({grid, block, shared_bytes, stream, true}, kernel, arguments);
}
