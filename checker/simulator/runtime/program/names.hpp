// The compiler's names for things, turned back into the program's.
#pragma once

#include <sim/abi.h>

#include <string>

namespace sim {

std::string demangled(const std::string& symbol);

// The kernel's name with its template arguments, if it has any: "copy<float, 4>".
std::string instance_name(const KernelInfo& kernel);

}  // namespace sim
