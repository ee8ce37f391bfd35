// Turns CUDA C++ into plain C++ for the stand-in headers, keeping every line where it was.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace sim {

// How the rewriter and the stand-in headers begin a compiler error that is no fault of the program.
inline constexpr std::string_view kUnsupportedMark = "unsupported: ";

// One text on its own, with its #include lines left as they are.
std::string rewrite(std::string_view text);

struct RewrittenFile {
  std::filesystem::path original;  // Absolute.
  std::string source;              // As read_source gives it.
  std::string name;                // What the other files call the copy. All belong in one folder.
  std::string text;
};

struct HeaderSearch {
  std::filesystem::path stand_ins;
  std::vector<std::filesystem::path> folders;
};

// The file, and after it each header of its own that it includes. An #include of a CUDA header with
// no stand-in names a file that cannot exist, starting with kUnsupportedMark.
// Throws workbook::BadInput if the first file cannot be read.
std::vector<RewrittenFile> rewrite_program(const std::filesystem::path& file,
                                           const HeaderSearch& search);

}  // namespace sim
