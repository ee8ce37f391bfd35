#include "backends/installation.hpp"

#include "base/text.hpp"

namespace workbook {

fs::path workbook_home() {
  const std::string home = environment("WORKBOOK_HOME");
  return fs::weakly_canonical(fs::absolute(home.empty() ? WORKBOOK_CHECKOUT : home));
}

fs::path common_folder() { return fs::path(WORKBOOK_CHECKOUT) / "common"; }
fs::path checker_sources() { return fs::path(WORKBOOK_CHECKOUT) / "checker"; }
fs::path build_folder() { return WORKBOOK_BUILD; }
fs::path image_library() { return WORKBOOK_IMAGE_LIBRARY; }
fs::path simulator_driver() { return WORKBOOK_SIMULATOR_DRIVER; }

}  // namespace workbook
