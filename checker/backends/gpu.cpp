#include "backends/gpu.hpp"

#include <fmt/core.h>

#include "backends/machine.hpp"
#include "base/errors.hpp"
#include "base/text.hpp"

namespace workbook {
namespace {

GpuSearch card_with_nvcc(Machine& machine) {
  GpuSearch found = machine.card();
  if (!found.gpu || machine.find_tool("nvcc")) return found;
  return {.obstacle = fmt::format(
              "there is a GPU ({}) but no nvcc: {}", found.gpu->name,
              machine.is_far() ? "give setup --nvcc or --module" : "install the CUDA Toolkit")};
}

}  // namespace

std::optional<fs::path> find_cuda_tool(const std::string& name) {
  return this_machine().find_tool(name);
}

GpuSearch find_gpu(Architecture needed) {
  Machine& machine = gpu_machine();
  GpuSearch found = card_with_nvcc(machine);
  if (!found.gpu && machine.is_far()) {
    throw Unavailable(
        fmt::format("on the machine that {} reached: {}", machine.provider(), found.obstacle));
  }
  if (!found.gpu || needed.admits(found.gpu->architecture)) return found;
  return {.obstacle = fmt::format("it needs sm_{}{}, and the {} is sm_{}", needed.name(),
                                  needed.alone ? "" : " or later", found.gpu->name,
                                  found.gpu->architecture)};
}

bool gpu_required() {
  const std::string value = environment("WORKBOOK_REQUIRE_GPU");
  return !value.empty() && value != "0";
}

}  // namespace workbook
