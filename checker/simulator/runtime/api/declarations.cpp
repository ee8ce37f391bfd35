// The rewriter leaves a static constant in each kernel, and one for each __shared__ variable. Their
// symbols begin with the kernel's own, so they can be found from its address at no cost to programs
// that never ask.

#include "simulator/runtime/api/declarations.hpp"

#include <sim/abi.h>

#include <cstdlib>
#include <map>

#include "simulator/runtime/program/image.hpp"

namespace sim {
namespace {

// nm prints "0000000000004010 T name".
std::multimap<std::string, Address> read_all_symbols() {
  const auto lines = lines_from({"nm", image().path});
  if (!lines) unsupported("questions about a kernel on a machine without nm, which binutils has");
  std::multimap<std::string, Address> symbols;
  for (const std::string& line : *lines) {
    std::string name = line.substr(line.rfind(' ') + 1);
#ifdef __APPLE__
    name.erase(0, 1);
#endif
    symbols.emplace(name, image().slide + std::strtoull(line.c_str(), nullptr, 16));
  }
  return symbols;
}

// The local variables of _Z5scalePf begin with _ZZ5scalePfE, and those of a C function `scale` with
// _ZZ5scaleE.
std::string prefix_of_locals(const std::string& function) {
  const bool is_mangled = function.starts_with("_Z");
  return "_ZZ" + (is_mangled ? function.substr(2) : std::to_string(function.size()) + function) +
         "E";
}

KernelDeclaration read_declaration(const void* function) {
  static const std::multimap<std::string, Address> symbols = read_all_symbols();
  KernelDeclaration found;
  for (const auto& [name, address] : symbols) {
    if (address != address_of(function)) continue;
    const std::string prefix = prefix_of_locals(name);
    for (auto local = symbols.lower_bound(prefix);
         local != symbols.end() && local->first.starts_with(prefix); ++local) {
      const void* const value = pointer_to(local->second);
      const std::string own_name =
          local->first.substr(local->first.find_first_not_of("0123456789", prefix.size()));
      if (own_name.starts_with("sim_variable_")) {
        found.shared_bytes += static_cast<const Variable*>(value)->bytes;
      } else if (own_name == "sim_kernel") {
        found.symbol = name;
        found.name = static_cast<const KernelInfo*>(value)->name;
        found.max_threads = static_cast<const KernelInfo*>(value)->max_threads;
      }
    }
    // Static kernels of two files may have one symbol. Then only their name is certain.
    if (symbols.count(name) > 1) return {found.symbol, found.name};
  }
  return found;
}

}  // namespace

const KernelDeclaration& declaration_of(const void* function) {
  static std::map<const void*, KernelDeclaration> declarations;
  const auto [entry, is_new] = declarations.try_emplace(function);
  if (is_new) entry->second = read_declaration(function);
  return entry->second;
}

}  // namespace sim
