// Changes to a text that leave every line where it was.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace sim {

// Places are views into the text. What is put in must hold no line break.
class Edits {
 public:
  explicit Edits(std::string_view text) : text_(text) {}

  void replace(std::string_view place, std::string with);
  void erase(std::string_view place) { replace(place, " "); }
  void insert_before(std::string_view place, std::string text);
  void insert_after(std::string_view place, std::string text);

  // Adds an item before the bracket that closes a list, with a comma if one is needed.
  void append_to_list(std::string_view closer, bool was_empty, const std::string& item);

  // Makes the compiler stop here with this message, unless an #if leaves the place out.
  void refuse(std::string_view place, std::string_view message);

  // Insertions at one place keep their order. Of overlapping replacements the first wins.
  std::string apply() const;

 private:
  struct Edit {
    std::size_t offset;
    std::size_t length;
    std::string text;
  };

  std::string_view text_;
  std::vector<Edit> edits_;
};

}  // namespace sim
