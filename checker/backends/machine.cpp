#include "backends/machine.hpp"

namespace workbook {
namespace {

class ThisMachine final : public Machine {
 public:
  std::string provider() const override { return "local"; }
  GpuSearch card() override { return find_gpu({}); }

  std::optional<fs::path> find_tool(const std::string& name) override {
    return find_cuda_tool(name);
  }

  Outcome run(const Command& command, const ScratchFolder&, const Luggage&) override {
    return workbook::run(command);
  }

  bool release() override { return true; }
};

Machine* chosen_machine = nullptr;

}  // namespace

Machine& this_machine() {
  static ThisMachine machine;
  return machine;
}

Machine& gpu_machine() { return chosen_machine != nullptr ? *chosen_machine : this_machine(); }

void choose_gpu_machine(Machine& machine) { chosen_machine = &machine; }

}  // namespace workbook
