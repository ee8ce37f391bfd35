// Lays out a fresh workbook, whole or as a copy for students.
#pragma once

#include <string>
#include <vector>

#include "course/course.hpp"

namespace workbook {

struct Handout {
  std::vector<std::string> lectures;  // By number or name. With none, all of them.
  bool solutions = true;
  bool checker = false;               // Its sources, for those who have not installed it.
  bool starters_as_they_are = false;  // In an author's course. A learner will have edited them.
};

// Returns the new workbook. Throws UsageError, having written nothing, if the folder holds anything
// but .git, or if there is no such lecture.
Course lay_out(const Course& course, const Handout& handout, const fs::path& folder);

}  // namespace workbook
