#include "unicode.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <utf8proc.h>

#include <algorithm>
#include <cstdlib>
#include <stdexcept>

#include "model_files.h"

namespace host {
namespace {

const std::uint8_t* bytes_of(std::string_view text) {
  return reinterpret_cast<const std::uint8_t*>(text.data());
}

// The bytes of the first character; 0 if the text does not begin with one.
std::size_t character_length(std::string_view text) {
  std::int32_t code_point = 0;
  return std::max<utf8proc_ssize_t>(utf8proc_iterate(bytes_of(text), text.size(), &code_point), 0);
}

// A first byte has a leading 1 for each byte of its character, and the others are 10xxxxxx.
bool has_only_begun(std::string_view text) {
  const auto continues = [](unsigned char byte) { return byte >> 6 == 0b10; };
  const unsigned char first = text.front();
  const std::size_t length = first >= 0xf0 ? 4 : first >= 0xe0 ? 3 : first >= 0xc0 ? 2 : 0;
  return text.size() < length && std::all_of(text.begin() + 1, text.end(), continues);
}

}  // namespace

Pattern::Pattern(const std::string& expression) {
  int error = 0;
  PCRE2_SIZE place = 0;
  code_.reset(pcre2_compile(bytes_of(expression), expression.size(), PCRE2_UTF | PCRE2_UCP, &error,
                            &place, nullptr),
              pcre2_code_free);
  if (!code_) throw std::invalid_argument("one of its regular expressions is malformed");
}

Pieces Pattern::split(std::string_view text) const {
  const std::unique_ptr<pcre2_match_data, void (*)(pcre2_match_data*)> match(
      pcre2_match_data_create(1, nullptr), pcre2_match_data_free);
  const PCRE2_SIZE* span = pcre2_get_ovector_pointer(match.get());
  Pieces pieces;
  std::size_t at = 0;
  while (at < text.size()) {
    // Checking the text's encoding once is enough, and keeps this linear.
    const int result =
        pcre2_match(code_.get(), bytes_of(text), text.size(), at,
                    PCRE2_NOTEMPTY | (at > 0 ? PCRE2_NO_UTF_CHECK : 0), match.get(), nullptr);
    if (result == PCRE2_ERROR_NOMATCH) break;
    if (result < 0) throw ModelError("the tokenizer's regular expression gave up on this text");
    if (span[0] > at) pieces.emplace_back(text.substr(at, span[0] - at));
    pieces.emplace_back(text.substr(span[0], span[1] - span[0]));
    at = span[1];
  }
  if (at < text.size()) pieces.emplace_back(text.substr(at));
  return pieces;
}

Pieces characters_of(std::string_view text) {
  Pieces characters;
  for (; !text.empty(); text.remove_prefix(characters.back().size())) {
    characters.emplace_back(text.substr(0, std::max<std::size_t>(character_length(text), 1)));
  }
  return characters;
}

std::string character_of(char32_t code_point) {
  std::uint8_t bytes[4];
  return {bytes, bytes + utf8proc_encode_char(static_cast<std::int32_t>(code_point), bytes)};
}

std::string composed(const std::string& text) {
  std::uint8_t* result = nullptr;
  const auto length = utf8proc_map(bytes_of(text), text.size(), &result,
                                   utf8proc_option_t(UTF8PROC_STABLE | UTF8PROC_COMPOSE));
  const std::unique_ptr<std::uint8_t, void (*)(void*)> owner(result, std::free);
  return length < 0 ? text : std::string(result, result + length);
}

std::string take_text(std::string& bytes, bool more_to_come) {
  std::string text;
  std::string_view rest = bytes;
  while (!rest.empty() && !(more_to_come && has_only_begun(rest))) {
    const std::size_t length = character_length(rest);
    text += length > 0 ? rest.substr(0, length) : "\uFFFD";
    rest.remove_prefix(std::max<std::size_t>(length, 1));
  }
  bytes = std::string(rest);
  return text;
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  if (from.empty()) return text;
  for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

}  // namespace host
