// A language model only continues a text. A chat template writes a conversation out as the kind of
// text that the model was trained on, and stops where the assistant's answer would begin.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace host {

struct Message {
  std::string role;  // "system", "user" or "assistant".
  std::string content;
};

// Each message is written as before_role, its role, after_role, its content, after_content.
struct ChatTemplate {
  std::string opening;
  std::string before_role;
  std::string after_role;
  std::string after_content;
  std::string usual_system;  // For a conversation that has no system message.
  bool trims = false;        // Blanks around a message are dropped.

  std::string write(std::vector<Message> messages) const;
};

// The model's template is a program in Jinja. We do not run it, but know the common ones by their
// markers. Throws ModelError for any other.
ChatTemplate read_chat_template(const std::filesystem::path& folder);

}  // namespace host
