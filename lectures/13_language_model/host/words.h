// Before its tokens are looked up, a text is tidied and cut into words. tokenizer.json lists the
// steps, under "normalizer" and "pre_tokenizer".
#pragma once

#include <array>
#include <functional>

#include "json_file.h"
#include "unicode.h"

namespace host {

using Tidy = std::function<std::string(const std::string& text)>;
using Cut = std::function<Pieces(const std::string& text, bool opens_the_text)>;

// Each throws ModelError, about `file`, for a step that no Llama or Qwen3 tokenizer has.
Tidy read_normalizer(const fs::path& file, const Json& step);
Cut read_pre_tokenizer(const fs::path& file, const Json& step);

// A byte-level tokenizer writes each byte as a character that can be seen: a space is Ġ.
const std::array<std::string, 256>& byte_characters();

}  // namespace host
