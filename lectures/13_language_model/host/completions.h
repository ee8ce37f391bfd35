// The JSON of OpenAI's /v1/chat/completions, which most chat clients speak.
#pragma once

#include <functional>

#include "assistant.h"
#include "json_file.h"

namespace host {

struct CompletionRequest {
  std::vector<int> prompt;
  Sampling sampling;
  std::vector<std::string> stops;  // The reply ends before any of these.
  bool stream = false;
  bool stream_usage = false;
};

// Throws, with a message for the client, if the request cannot be answered.
CompletionRequest read_request(const std::string& body, const Assistant& assistant, Sampling usual);

Json complete(const CompletionRequest& request, Assistant& assistant, const std::string& model);

// The same in chunks, as the tokens come. `send` returns false once the client has gone.
void complete_in_chunks(const CompletionRequest& request, Assistant& assistant,
                        const std::string& model, const std::function<bool(const Json&)>& send);

}  // namespace host
