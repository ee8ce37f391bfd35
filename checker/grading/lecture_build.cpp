#include "grading/lecture_build.hpp"

#include <fmt/core.h>

#include "base/errors.hpp"
#include "base/installation.hpp"
#include "base/text.hpp"

namespace workbook {

BuildOptions lecture_build_options(const Course& course, const fs::path& file) {
  const fs::path lecture = file.parent_path();
  std::error_code ignored;
  if (!fs::equivalent(lecture.parent_path(), course.root / "lectures", ignored)) return {};

  BuildOptions options;
  if (fs::is_directory(course.root / "solutions")) {
    options.include_folders.push_back(course.root / "solutions");
  }
  if (contains(read_file(file), "#include \"host/")) {
    const fs::path library = shared_library("workbook_host");
    if (!fs::exists(library)) {
      throw Unavailable(fmt::format(
          "{0} needs the library in its lecture's host folder, which was not built with this "
          "checker. In a checkout, ./workbook run {0} builds it.",
          file.stem().string()));
    }
    options.libraries.push_back(library);
  }
  return options;
}

}  // namespace workbook
