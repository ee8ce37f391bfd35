// Launches that are written as calls, with the arguments in an array of pointers.
#pragma once

#include <cuda_runtime_api.h>
#include <sim/launch.h>

#include <utility>

namespace sim {

// What a kernel's address alone cannot tell.
struct Signature {
  void (*launch)(const LaunchConfig& config, const char* name, void* kernel, void** arguments);
  const std::size_t* sizes;  // Of its parameters.
  std::size_t count;
};

[[gnu::visibility("default")]] void remember_kernel(const void* kernel, const Signature& signature);

template <typename... P, std::size_t... kIndex>
void launch_unpacked(const LaunchConfig& config, const char* name, void (*kernel)(P...),
                     [[maybe_unused]] void** arguments, std::index_sequence<kIndex...>) {
  launch_function(config, name, kernel, *static_cast<std::decay_t<P>*>(arguments[kIndex])...);
}

template <typename... P>
void* address_of_kernel(void (*kernel)(P...)) {
  static constexpr std::size_t kSizes[] = {sizeof(P)..., 0};
  const auto launch = [](const LaunchConfig& config, const char* name, void* address,
                         void** arguments) {
    launch_unpacked(config, name, reinterpret_cast<void (*)(P...)>(address), arguments,
                    std::index_sequence_for<P...>{});
  };
  remember_kernel(reinterpret_cast<void*>(kernel), {launch, kSizes, sizeof...(P)});
  return reinterpret_cast<void*>(kernel);
}

// The rewriter turns `(void*)kernel` into `sim::KernelCast()->*kernel`, which binds as tightly.
struct KernelCast {
  template <typename... P>
  void* operator->*(void (*kernel)(P...)) const {
    return address_of_kernel(kernel);
  }
  void* operator->*(const void* other) const { return const_cast<void*>(other); }
};

}  // namespace sim

template <typename... P>
cudaError_t cudaLaunchKernel(void (*kernel)(P...), dim3 grid, dim3 block, void** arguments,
                             size_t shared_bytes = 0, cudaStream_t stream = nullptr) {
  return cudaLaunchKernel(sim::address_of_kernel(kernel), grid, block, arguments, shared_bytes,
                          stream);
}

template <typename... P>
cudaError_t cudaLaunchCooperativeKernel(void (*kernel)(P...), dim3 grid, dim3 block,
                                        void** arguments, size_t shared_bytes = 0,
                                        cudaStream_t stream = nullptr) {
  return cudaLaunchCooperativeKernel(sim::address_of_kernel(kernel), grid, block, arguments,
                                     shared_bytes, stream);
}

template <typename... P, typename... Given>
cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t* config, void (*kernel)(P...),
                               Given&&... given) {
  return [&](P... converted) {
    void* arguments[] = {(void*)&converted..., nullptr};
    return cudaLaunchKernelExC(config, sim::address_of_kernel(kernel), arguments);
  }(std::forward<Given>(given)...);
}
