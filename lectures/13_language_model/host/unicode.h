// What a tokenizer has to know about Unicode, from PCRE2 and utf8proc. All text is UTF-8.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

struct pcre2_real_code_8;

namespace host {

using Pieces = std::vector<std::string>;

class Pattern {
 public:
  // Throws std::invalid_argument if it is no regular expression.
  explicit Pattern(const std::string& expression);

  // The matches, and the stretches between them, in order.
  Pieces split(std::string_view text) const;

 private:
  std::shared_ptr<pcre2_real_code_8> code_;
};

Pieces characters_of(std::string_view text);
std::string character_of(char32_t code_point);

// Normal form C: a letter and the accent after it become one character, where Unicode has one.
std::string composed(const std::string& text);

// Takes the text that `bytes` begins with out of it. A byte that belongs to no character becomes
// U+FFFD. If more is to come, a character that has only begun is left.
std::string take_text(std::string& bytes, bool more_to_come);

std::string replaced(std::string text, const std::string& from, const std::string& to);

}  // namespace host
