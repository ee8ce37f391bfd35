#include "course/called_exercises.hpp"

#include <fmt/ranges.h>

#include <regex>
#include <set>

#include "base/errors.hpp"
#include "simulator/source/source_file.hpp"

namespace workbook {
namespace {

void collect_headers(const fs::path& file, std::set<fs::path>& read, std::set<std::string>& names) {
  if (!read.insert(fs::weakly_canonical(file)).second) return;
  for (const std::string& name : sim::included_headers(sim::read_source(file))) {
    names.insert(name);
    const fs::path beside = file.parent_path() / name;
    if (fs::is_regular_file(beside)) collect_headers(beside, read, names);
  }
}

}  // namespace

std::string header_name(const Exercise& exercise) {
  return exercise.lecture + "/" + exercise.name + ".cu";
}

std::vector<const Exercise*> exercises_called_by(const Course& course, const fs::path& file) {
  std::set<fs::path> read;
  std::set<std::string> names;
  collect_headers(file, read, names);

  std::vector<const Exercise*> called;
  for (const Exercise& exercise : course.exercises) {
    if (names.erase(header_name(exercise)) > 0) called.push_back(&exercise);
  }
  static const std::regex form(R"(\d\d_\w+/\w+\.cu)");
  std::erase_if(names, [](const std::string& name) { return !std::regex_match(name, form); });
  if (!names.empty()) {
    throw Unavailable(fmt::format("{} calls exercises from lectures that this workbook lacks: {}",
                                  shown_path(file), fmt::join(names, ", ")));
  }
  return called;
}

}  // namespace workbook
