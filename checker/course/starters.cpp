#include "course/starters.hpp"

#include <fmt/core.h>

#include "base/errors.hpp"
#include "base/process.hpp"

namespace workbook {
namespace {

std::optional<std::string> from_git(const fs::path& root, const char* revision,
                                    const fs::path& file) {
  if (!find_program("git")) return std::nullopt;
  // The hash comes first so that nothing which git says on stderr can end up in the starter.
  const std::string object = fmt::format("{}:./{}", revision, file.string());
  const Outcome found =
      run({.argv = {"git", "rev-parse", "--verify", "-q", object}, .directory = root});
  if (!found.succeeded()) return std::nullopt;
  const std::string hash = found.output.substr(0, found.output.find('\n'));
  const Outcome shown = run({.argv = {"git", "cat-file", "blob", hash}, .directory = root});
  return shown.succeeded() ? std::optional(shown.output) : std::nullopt;
}

}  // namespace

std::string original_starter(const Course& course, const Exercise& exercise,
                             const fs::path& spares) {
  const fs::path file = exercise.file.lexically_relative(course.root);
  // In a fork, origin holds the learner's own work and the remote named upstream holds the course.
  for (const char* revision : {"upstream/main", "@{upstream}", "origin/HEAD"}) {
    if (std::optional<std::string> text = from_git(course.root, revision, file)) return *text;
  }
  for (const fs::path& folder : {course.root / kOwnStarters, spares}) {
    if (fs::exists(folder / file)) return read_file(folder / file);
  }
  if (std::optional<std::string> text = from_git(course.root, "HEAD", file)) return *text;
  throw Unavailable(fmt::format(
      "there is no untouched copy of {} here. Take it from a fresh download of the workbook.",
      file.string()));
}

std::optional<fs::path> replace_keeping_copy(const Course& course, const fs::path& file,
                                             const std::string& contents) {
  std::optional<fs::path> copy;
  if (fs::exists(file)) {
    const std::string present = read_file(file);
    if (present == contents) return std::nullopt;
    copy = unused_path(course.root / ".workbook" / "backups", file.stem().string(), ".cu");
    write_file(*copy, present);
  }
  write_file(file, contents);
  return copy;
}

}  // namespace workbook
