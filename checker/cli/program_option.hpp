// The program that a command is about: its files or its name, -I and -D, and what follows --.
#pragma once

#include <string>
#include <vector>

#include "backends/build.hpp"
#include "cli/command_line.hpp"
#include "course/course.hpp"

namespace workbook {

// Once the line is parsed, each of its functions throws UsageError if the words make no sense.
class ProgramOption {
 public:
  explicit ProgramOption(CommandLine& line);

  // Null unless an exercise was named.
  const Exercise* exercise(const Course& course) const;

  // The first source file, and what else goes into the program.
  fs::path file(const Course& course) const;
  BuildOptions build_options(const Course& course) const;

  const std::vector<std::string>& arguments() const { return arguments_; }

 private:
  const std::string& name() const;

  std::vector<std::string> names_;
  std::vector<std::string> include_folders_;
  std::vector<std::string> definitions_;
  std::vector<std::string> arguments_;
};

}  // namespace workbook
