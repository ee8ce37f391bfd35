// Source files as people save them, and what they include.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace sim {

inline constexpr std::size_t kMaxSourceBytes = 1 << 20;

// What nvcc takes a file for, by its extension. It hands the first two to the host's compiler.
enum class Language { kC, kCpp, kCuda };
Language language_of(const std::filesystem::path& file);

// The file as UTF-8 with \n line ends and no byte-order mark, each line where it was.
// Throws workbook::BadInput if it is unreadable, too large, or not text.
std::string read_source(const std::filesystem::path& file);

// The headers that the text includes, as written between the brackets or quotes.
std::vector<std::string> included_headers(std::string_view text);

// The text with each comment replaced by spaces, so that lines and columns stay.
std::string without_comments(std::string_view text);

// A #line directive, with its newline, after which lines count from 1 in `file`.
std::string line_directive(const std::filesystem::path& file);

}  // namespace sim
