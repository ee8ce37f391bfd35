// Reading the JSON files of a model, any of which may be damaged.
#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>
#include <string>

#include "model_files.h"

namespace host {

namespace fs = std::filesystem;
using Json = nlohmann::json;

constexpr std::uint64_t kLargestJson = std::uint64_t{100} << 20;

[[noreturn]] inline void refuse(const fs::path& file, const std::string& cause) {
  throw ModelError(file.string() + ": " + cause);
}

// So many bytes of the file, from `offset` on.
std::string read_bytes(const fs::path& file, std::uint64_t offset, std::uint64_t count);

// Throws ModelError if the file is missing, or is only the pointer that git leaves for a large one.
std::uint64_t size_of(const fs::path& file);

// Throws if it is no JSON, or is nested so deep that a copy of it would overflow the stack.
Json parse_json(const std::string& text);

std::string read_text(const fs::path& file);

std::string cause_of(const std::exception& error);

// The member of that name; null if there is none.
const Json& member(const Json& object, const char* name);

template <typename T>
T member_or(const Json& object, const char* name, const T& usual) {
  return member(object, name).is_null() ? usual : object[name].get<T>();
}

// Returns use(the text, parsed). A key that is missing or of the wrong type becomes a ModelError.
template <typename Use>
auto with_json(const fs::path& file, const std::string& text, Use use) {
  try {
    return use(parse_json(text));
  } catch (const ModelError&) {
    throw;
  } catch (const std::exception& error) {
    refuse(file, "it is damaged: " + cause_of(error));
  }
}

template <typename Use>
auto with_json(const fs::path& file, Use use) {
  return with_json(file, read_text(file), use);
}

}  // namespace host
