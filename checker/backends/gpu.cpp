#include "backends/gpu.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/process.hpp"
#include "base/text.hpp"

namespace workbook {
namespace {

std::vector<fs::path> usual_toolkits() {
  std::vector<fs::path> roots;
  for (const char* variable : {"CUDA_HOME", "CUDA_PATH", "CONDA_PREFIX"}) {
    if (const std::string root = environment(variable); !root.empty()) roots.emplace_back(root);
  }
  roots.emplace_back("/usr/local/cuda");
  roots.emplace_back("/opt/cuda");

  std::vector<fs::path> versions;
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator("/usr/local", ignored)) {
    if (entry.path().filename().string().starts_with("cuda-")) versions.push_back(entry.path());
  }
  std::sort(versions.begin(), versions.end());
  roots.insert(roots.end(), versions.rbegin(), versions.rend());
  return roots;
}

// The driver is asked directly, so that the checker builds and runs where there is no toolkit.
GpuSearch ask_driver() {
  constexpr int kNoDevice = 100;
  constexpr int kCapabilityMajor = 75;
  constexpr int kCapabilityMinor = 76;

  void* driver = dlopen("libcuda.so.1", RTLD_NOW);
  if (driver == nullptr) return {.obstacle = "this machine has no NVIDIA driver"};
  const auto call = [driver](const char* name, auto... arguments) {
    const auto function = reinterpret_cast<int (*)(decltype(arguments)...)>(dlsym(driver, name));
    return function != nullptr ? function(arguments...) : -1;
  };

  int device = 0;
  int error = call("cuInit", 0U);
  if (error == 0) error = call("cuDeviceGet", &device, 0);
  if (error == kNoDevice) return {.obstacle = "the NVIDIA driver finds no GPU"};
  if (error != 0) {
    return {.obstacle = fmt::format("the NVIDIA driver gives error {}; try nvidia-smi", error)};
  }

  std::array<char, 256> name{};
  int major = 0;
  int minor = 0;
  call("cuDeviceGetName", name.data(), static_cast<int>(name.size()) - 1, device);
  call("cuDeviceGetAttribute", &major, kCapabilityMajor, device);
  call("cuDeviceGetAttribute", &minor, kCapabilityMinor, device);
  return {Gpu{name.data(), 10 * major + minor}};
}

}  // namespace

std::optional<fs::path> find_cuda_tool(const std::string& name) {
  std::error_code ignored;
  if (const fs::path chosen = environment("CUDACXX"); chosen.has_parent_path()) {
    const fs::path tool = name == "nvcc" ? chosen : chosen.parent_path() / name;
    return fs::exists(tool, ignored) ? std::optional(tool) : std::nullopt;
  }
  if (std::optional<fs::path> on_path = find_program(name)) return on_path;
  for (const fs::path& root : usual_toolkits()) {
    if (fs::exists(root / "bin" / name, ignored)) return root / "bin" / name;
  }
  return std::nullopt;
}

GpuSearch find_gpu(Architecture needed) {
  static const GpuSearch found = ask_driver();
  if (!found.gpu) return found;
  if (!needed.admits(found.gpu->architecture)) {
    return {.obstacle = fmt::format("it needs sm_{}{}, and the {} is sm_{}", needed.name(),
                                    needed.alone ? "" : " or later", found.gpu->name,
                                    found.gpu->architecture)};
  }
  if (!find_cuda_tool("nvcc")) {
    return {.obstacle = fmt::format("there is a GPU ({}) but no nvcc: install the CUDA Toolkit",
                                    found.gpu->name)};
  }
  return found;
}

bool gpu_required() {
  const std::string value = environment("WORKBOOK_REQUIRE_GPU");
  return !value.empty() && value != "0";
}

}  // namespace workbook
