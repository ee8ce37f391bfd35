#pragma once

#include <string>
#include <vector>

#include "simulator/findings.hpp"

namespace workbook {

// Each kernel's counts, line by line, for people.
std::string describe_counts(const std::vector<sim::KernelCounts>& kernels);

// That line of the file, trimmed; empty if it cannot be had.
std::string source_line(const std::string& file, int line);

}  // namespace workbook
