#include "simulator/source/source_file.hpp"

#include <fmt/core.h>
#include <iconv.h>

#include <algorithm>
#include <optional>

#include "base/errors.hpp"
#include "base/files.hpp"
#include "simulator/source/tokens.hpp"

namespace sim {
namespace {

std::optional<std::string> to_utf8(std::string bytes, const char* encoding) {
  iconv_t converter = iconv_open("UTF-8", encoding);
  if (converter == reinterpret_cast<iconv_t>(-1)) {
    throw workbook::Unavailable(fmt::format("this system's iconv cannot read {}", encoding));
  }
  std::string text(2 * bytes.size(), '\0');
  char* in = bytes.data();
  char* out = text.data();
  std::size_t in_left = bytes.size();
  std::size_t out_left = text.size();
  const std::size_t result = iconv(converter, &in, &in_left, &out, &out_left);
  iconv_close(converter);
  if (result == static_cast<std::size_t>(-1)) return std::nullopt;
  text.resize(text.size() - out_left);
  return text;
}

// Source code starts with an ASCII character, so without a mark its zero byte gives UTF-16 away.
std::optional<std::string> decoded(const std::string& bytes) {
  const bool has_pair = bytes.size() >= 2;
  if (bytes.starts_with("\xff\xfe") || (has_pair && bytes[1] == 0)) {
    return to_utf8(bytes, "UTF-16LE");
  }
  if (bytes.starts_with("\xfe\xff") || (has_pair && bytes[0] == 0)) {
    return to_utf8(bytes, "UTF-16BE");
  }
  std::optional<std::string> text = to_utf8(bytes, "UTF-8");
  return text ? text : to_utf8(bytes, "ISO-8859-1");
}

std::string with_unix_line_ends(std::string_view text) {
  std::string result;
  result.reserve(text.size());
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text.substr(i, 2) != "\r\n") result += text[i] == '\r' ? '\n' : text[i];
  }
  return result;
}

}  // namespace

Language language_of(const std::filesystem::path& file) {
  const std::filesystem::path extension = file.extension();
  if (extension == ".c") return Language::kC;
  const bool is_cpp = extension == ".cpp" || extension == ".cc" || extension == ".cxx";
  return is_cpp ? Language::kCpp : Language::kCuda;
}

std::string read_source(const std::filesystem::path& file) {
  constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
  const std::string name = workbook::shown_path(file);
  std::error_code error;
  if (std::filesystem::is_other(file, error)) {
    throw workbook::BadInput(name + " is a device or a pipe, not a source file");
  }
  if (std::filesystem::file_size(file, error) > kMaxSourceBytes && !error) {
    throw workbook::BadInput(name + " is larger than 1 MiB, the limit for a source file");
  }
  std::optional<std::string> text = decoded(workbook::read_file(file));
  if (!text || text->find('\0') != std::string::npos) {
    throw workbook::BadInput(name + " is not text: save it as UTF-8");
  }
  if (text->starts_with(kByteOrderMark)) text->erase(0, kByteOrderMark.size());
  return with_unix_line_ends(*text);
}

std::vector<std::string> included_headers(std::string_view text) {
  std::vector<std::string> headers;
  for (const Include& include : tokenize(text).includes) headers.emplace_back(include.name());
  return headers;
}

std::string without_comments(std::string_view text) {
  std::string result(text);
  for (const std::string_view comment : tokenize(text).comments) {
    char* const start = result.data() + (comment.data() - text.data());
    std::replace_if(
        start, start + comment.size(), [](char c) { return c != '\n'; }, ' ');
  }
  return result;
}

std::string line_directive(const std::filesystem::path& file) {
  std::string directive = "#line 1 \"";
  for (const char c : file.string()) {
    if (c == '"' || c == '\\') directive += '\\';
    directive += c == '\n' ? "\\n" : std::string(1, c);
  }
  return directive + "\"\n";
}

}  // namespace sim
