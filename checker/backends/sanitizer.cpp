#include "backends/sanitizer.hpp"

#include <algorithm>
#include <cstdlib>

#include "base/text.hpp"

namespace workbook {
namespace {

// A report is a heading and the indented lines below it, all behind a row of equals signs.
using Report = std::vector<std::string>;

std::vector<Report> split_reports(const std::string& log) {
  std::vector<Report> reports;
  for (const std::string& line : split_lines(log)) {
    const std::string text = line.substr(std::min(line.find_first_not_of('='), line.size()));
    if (trimmed(text).empty()) continue;
    if (!text.starts_with("  ") || reports.empty()) reports.emplace_back();
    reports.back().emplace_back(trimmed(text));
  }
  return reports;
}

sim::Fault to_fault(const Report& report, const std::filesystem::path& source) {
  sim::Fault fault{.title = "compute-sanitizer: " + report.front()};
  std::vector<std::string> details;
  for (const std::string& line : report) {
    if (line.starts_with("Saved host backtrace") || line.starts_with("Device Frame")) break;
    if (line.starts_with("at ")) {  // at kernel(float *)+0x70 in saxpy.cu:12
      const std::size_t in = line.find(" in ");
      const std::size_t colon = line.rfind(':');
      if (in == std::string::npos || colon == std::string::npos || colon < in) continue;
      fault.file = line.substr(in + 4, colon - in - 4);
      if (fault.file == source.filename()) fault.file = source;  // It gives no folders.
      fault.line = std::atoi(line.c_str() + colon + 1);
    } else if (&line != &report.front()) {
      details.push_back(line.starts_with("by thread") ? line + "." : line);
    }
  }
  fault.message = join(details, " ");
  if (contains(fault.title + fault.message, "isaligned")) fault.kind = sim::FaultKind::kMisaligned;
  return fault;
}

}  // namespace

SanitizerLog parse_sanitizer_log(const std::string& log, const std::filesystem::path& source) {
  SanitizerLog result{.worked = contains(log, "COMPUTE-SANITIZER")};
  for (const Report& report : split_reports(log)) {
    const std::string& heading = report.front();
    if (contains(heading, "not supported") || contains(heading, "Failed to initialize") ||
        contains(heading, "Unable to find injection library")) {
      return {};
    }
    const bool is_fault = heading.starts_with("Invalid ") || heading.starts_with("Misaligned ") ||
                          heading.starts_with("Out-of-range ");
    if (!is_fault) continue;
    const sim::Fault fault = to_fault(report, source);
    const auto on_same_line = [&](const sim::Fault& other) { return other.line == fault.line; };
    if (std::none_of(result.faults.begin(), result.faults.end(), on_same_line)) {
      result.faults.push_back(fault);
    }
  }
  return result;
}

}  // namespace workbook
