#include "chat_template.h"

#include "json_file.h"
#include "unicode.h"

namespace host {
namespace {

std::string trimmed(const std::string& text) {
  constexpr const char* kBlanks = " \t\r\n";
  const std::size_t first = text.find_first_not_of(kBlanks);
  return first == std::string::npos
             ? ""
             : text.substr(first, text.find_last_not_of(kBlanks) + 1 - first);
}

// Newer folders keep it in a file of its own, and a few keep several, by name.
std::string jinja_in(const fs::path& folder) {
  if (fs::exists(folder / "chat_template.jinja")) return read_text(folder / "chat_template.jinja");
  return with_json(folder / "tokenizer_config.json", [](const Json& json) -> std::string {
    for (const Json& entry : member(json, "chat_template")) {
      if (entry.is_string()) return entry;
      if (entry.at("name") == "default") return entry.at("template");
    }
    return "";
  });
}

// A whole system message that stands in the template as one string.
std::string system_message_in(const std::string& jinja) {
  const Pieces pieces = Pattern(R"(<\|im_start\|>system\n\K[^'"{<]+(?=<\|im_end\|>))")
                            .split(replaced(jinja, "\\n", "\n"));
  return pieces.size() > 1 ? pieces[1] : "";
}

}  // namespace

std::string ChatTemplate::write(std::vector<Message> messages) const {
  if (!usual_system.empty() && messages.front().role != "system") {
    messages.insert(messages.begin(), {"system", usual_system});
  }
  std::string text = opening;
  for (auto& [role, content] : messages) {
    // Qwen3 thinks aloud before it answers, and is not shown its old thoughts.
    const std::string end_of_thought = "</think>";
    if (const auto at = content.rfind(end_of_thought);
        role == "assistant" && at != std::string::npos) {
      content = trimmed(content.substr(at + end_of_thought.size()));
    }
    text.append(before_role).append(role).append(after_role);
    text.append(trims ? trimmed(content) : content).append(after_content);
  }
  return text + before_role + "assistant" + after_role;
}

ChatTemplate read_chat_template(const fs::path& folder) {
  const std::string jinja = jinja_in(folder);
  const auto has = [&](const char* marker) { return jinja.find(marker) != std::string::npos; };
  if (has("<|im_start|>")) {  // Qwen3 and SmolLM2.
    return {"", "<|im_start|>", "\n", "<|im_end|>\n", system_message_in(jinja)};
  }
  if (has("<|start_header_id|>")) {  // Llama 3.
    return {"<|begin_of_text|>",
            "<|start_header_id|>",
            "<|end_header_id|>\n\n",
            "<|eot_id|>",
            "",
            true};
  }
  if (has("<|user|>")) return {"", "<|", "|>\n", "</s>\n"};  // TinyLlama.
  refuse(folder, jinja.empty() ? "the model has no chat template. Take one that was tuned to chat: "
                                 "its name often ends in Instruct"
                               : "its chat template is not supported. Those of Qwen3, SmolLM2, "
                                 "Llama 3 and TinyLlama are");
}

}  // namespace host
