// What an exercise's NAME.mistakes.toml says must fail, and how.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace workbook {

struct Mistake {
  std::string name;
  std::string source;  // The whole file, with the edits made.
  std::string fails;
};

// A mutant that is as right as the solution.
struct Survivor {
  std::string mutation;
  std::string line;
};

struct Mistakes {
  std::string starter_fails;
  std::vector<Mistake> list;
  std::vector<Survivor> survivors;
};

// Throws BadInput if the file is malformed, or an edit does not fit the solution in just one place.
Mistakes read_mistakes(const std::filesystem::path& file, const std::string& solution);

}  // namespace workbook
