#include "simulator/runtime/program/names.hpp"

#include <cxxabi.h>

#include <cstdlib>

namespace sim {
namespace {

std::string demangled_or_kept(const char* name) {
  char* const text = abi::__cxa_demangle(name, nullptr, nullptr, nullptr);
  std::string result = text != nullptr ? text : name;
  std::free(text);
  return result;
}

}  // namespace

std::string demangled(const std::string& symbol) {
  return symbol.starts_with("_Z") ? demangled_or_kept(symbol.c_str()) : symbol;
}

std::string instance_name(const KernelInfo& kernel) {
  // This reads like "copy<float, 4>(float const*, float*)::SimLocal".
  const std::string local = demangled_or_kept(kernel.local_type->name());
  const std::size_t begin = local.find(std::string(kernel.name) + '<');
  if (begin == std::string::npos) return kernel.name;
  int depth = 0;
  for (std::size_t i = begin; i < local.size(); ++i) {
    if (local[i] == '<') ++depth;
    if (local[i] == '>' && --depth == 0) return local.substr(begin, i + 1 - begin);
  }
  return kernel.name;
}

}  // namespace sim
