// Where the checker's own files are.
#pragma once

#include "base/files.hpp"

namespace workbook {

// The workbook to work in: WORKBOOK_HOME, or else the checkout that the checker was built from.
fs::path workbook_home();

fs::path common_folder();
fs::path checker_sources();  // The GPU's drivers and the baselines are compiled from here.
fs::path build_folder();
fs::path image_library();
fs::path simulator_driver();

}  // namespace workbook
