#include "options.h"

#include <CLI/CLI.hpp>

namespace host {

Options parse_options(int argc, char** argv) {
  constexpr int kExitUsage = 64;
  constexpr int kMostTokens = 1 << 20;
  Options options;
  Sampling& sampling = options.sampling;

  CLI::App app("Chat with a language model that runs on the course's kernels.", "chat");
  auto* model = app.add_option("--model", options.model, "A Llama or Qwen3 model's folder");
  model->type_name("DIR");
  auto* prompt = app.add_option("--prompt", options.prompt, "Answer this, and stop")->needs(model);
  app.add_option("--system", options.system, "Tell the model this before the conversation");
  auto* serve = app.add_flag("--serve", options.serve, "Chat in a web page on 127.0.0.1");
  serve->needs(model)->excludes(prompt);
  app.add_option("--port", options.port, "The page's port; 0 for any that is free")
      ->check(CLI::Range(0, 65535))
      ->needs(serve);
  app.add_option("--temperature", sampling.temperature, "0 always takes the likeliest token")
      ->check(CLI::Range(0.0, 2.0));
  app.add_option("--top-k", sampling.top_k, "Draw from so many of the likeliest tokens")
      ->check(CLI::Range(1, kMostTopK));
  app.add_option("--seed", sampling.seed, "Make the same draws every time");
  app.add_option("--max-tokens", sampling.most_tokens, "End a reply after so many tokens")
      ->check(CLI::Range(1, kMostTokens));
  app.add_option("--context", options.context, "The tokens that the KV cache has room for")
      ->check(CLI::Range(2, kMostTokens));

  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    std::exit(app.exit(error) == 0 ? 0 : kExitUsage);
  }
  return options;
}

}  // namespace host
