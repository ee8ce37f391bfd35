// Text to tokens and back, as a model's tokenizer.json says.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

namespace host {

class Tokenizer {
 public:
  // Throws ModelError, also if a token lies outside the model's vocabulary.
  Tokenizer(const std::filesystem::path& folder, int vocabulary);

  // A marker such as <|im_end|> becomes its one token. None is added.
  std::vector<int> encode(const std::string& text) const;

  // The bytes that the token stands for, which may be part of a character. Markers have none.
  std::string bytes_of(int token) const;

 private:
  struct Parts;
  std::shared_ptr<const Parts> parts_;
};

}  // namespace host
