#include "course/libraries.hpp"

#include <algorithm>

#include "simulator/source/source_file.hpp"

namespace workbook {

std::vector<Library> libraries_used_by(std::string_view source) {
  const std::vector<std::string> headers = sim::included_headers(source);
  std::vector<Library> used;
  for (const Library& library : kLibraries) {
    const auto is_its = [&](const std::string& header) {
      return header.starts_with(library.header_prefix);
    };
    if (std::any_of(headers.begin(), headers.end(), is_its)) used.push_back(library);
  }
  return used;
}

}  // namespace workbook
