// Byte-pair encoding. A word starts as one token for each character. Then, again and again, the two
// neighbours that stand first in the model's list of merges become one token.
#pragma once

#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "json_file.h"

namespace host {

class BytePairs {
 public:
  // From the part of tokenizer.json that is called "model".
  explicit BytePairs(const Json& model);

  void encode(const std::string& word, std::vector<int>& tokens) const;

  const std::unordered_map<std::string, int>& vocabulary() const { return vocabulary_; }

 private:
  struct Merge {
    int rank;
    int token;
  };

  std::vector<int> spelled(const std::string& word) const;
  std::vector<int> merged(std::vector<int> tokens) const;

  std::unordered_map<std::string, int> vocabulary_;
  std::map<std::pair<int, int>, Merge> merges_;
  bool takes_whole_words_;    // A word that is in the vocabulary needs no merging.
  bool falls_back_on_bytes_;  // A character that is not is spelt as tokens such as <0xE2>.
};

std::string byte_token(unsigned char byte);

}  // namespace host
