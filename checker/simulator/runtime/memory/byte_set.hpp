// A set of a buffer's bytes, one bit for each.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace sim {

// Until it is first reset it keeps no record, and holds every byte.
class ByteSet {
 public:
  // Makes it the empty set of a buffer of that size.
  void reset(std::size_t bytes) { words_.assign(bytes / kWordBits + 1, 0); }

  void insert(std::size_t offset, std::size_t bytes) {
    if (words_.empty()) return;
    for_each_word(offset, bytes, [this](std::size_t i, Word mask) { words_[i] |= mask; });
  }

  void erase(std::size_t offset, std::size_t bytes) {
    if (words_.empty()) return;
    for_each_word(offset, bytes, [this](std::size_t i, Word mask) { words_[i] &= ~mask; });
  }

  bool has_any(std::size_t offset, std::size_t bytes) const {
    if (words_.empty() || (words_[offset / kWordBits] >> offset % kWordBits & 1) != 0) [[likely]]
      return true;
    Word present = 0;
    for_each_word(offset, bytes, [&](std::size_t i, Word mask) { present |= words_[i] & mask; });
    return present != 0;
  }

  bool has_all(std::size_t offset, std::size_t bytes) const {
    if (words_.empty()) return true;
    Word absent = 0;
    for_each_word(offset, bytes, [&](std::size_t i, Word mask) { absent |= ~words_[i] & mask; });
    return absent == 0;
  }

 private:
  using Word = std::uint64_t;
  static constexpr std::size_t kWordBits = 64;

  static void for_each_word(std::size_t offset, std::size_t bytes, auto visit) {
    while (bytes > 0) {
      const std::size_t first = offset % kWordBits;
      const std::size_t count = std::min(bytes, kWordBits - first);
      visit(offset / kWordBits, ~Word{0} >> (kWordBits - count) << first);
      offset += count;
      bytes -= count;
    }
  }

  std::vector<Word> words_;
};

}  // namespace sim
