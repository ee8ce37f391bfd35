#include "json_file.h"

#include <fstream>

namespace host {

std::string read_bytes(const fs::path& file, std::uint64_t offset, std::uint64_t count) {
  std::ifstream stream(file, std::ios::binary);
  std::string bytes(count, '\0');
  stream.seekg(static_cast<std::streamoff>(offset));
  if (!stream.read(bytes.data(), static_cast<std::streamsize>(count))) {
    refuse(file, "it cannot be read");
  }
  return bytes;
}

std::uint64_t size_of(const fs::path& file) {
  std::error_code error;
  const std::uint64_t size = fs::file_size(file, error);
  if (error) refuse(file, error.message());
  const std::string pointer = "version https://git-lfs";
  if (size >= pointer.size() && read_bytes(file, 0, pointer.size()) == pointer) {
    refuse(file, "it is only a pointer to the real file. Fetch that with: git lfs pull");
  }
  return size;
}

Json parse_json(const std::string& text) {
  constexpr int kDeepest = 64;
  int depth = 0;
  bool quoted = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '\\') ++i;
    if (c == '"') quoted = !quoted;
    if (!quoted) depth += int{c == '[' || c == '{'} - int{c == ']' || c == '}'};
    if (depth > kDeepest) throw std::invalid_argument("it is nested too deep");
  }
  return Json::parse(text);
}

std::string read_text(const fs::path& file) {
  const std::uint64_t size = size_of(file);
  if (size > kLargestJson) refuse(file, "it is larger than the limit of 100 MiB");
  return read_bytes(file, 0, size);
}

std::string cause_of(const std::exception& error) {
  constexpr std::size_t kLongest = 200;
  const std::string cause = error.what();  // The library's begin with its own number for them.
  return cause.substr(cause.rfind('[', 0) == 0 ? cause.find("] ") + 2 : 0, kLongest);
}

const Json& member(const Json& object, const char* name) {
  static const Json kNull;
  return object.contains(name) ? object[name] : kNull;
}

}  // namespace host
