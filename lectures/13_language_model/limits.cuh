// Loading a model takes a while, so first find out whether it can run here at all.
#pragma once

#include <unistd.h>

#include <string>

#include "bytes.cuh"
#include "host/model_files.h"

// The rules that the exercises state, under the names that config.json has for them.
inline void check_shapes(const host::Config& config, bool int8) {
  const auto require = [](bool holds, const char* name, int size, const std::string& rule) {
    if (holds) return;
    throw host::ModelError("This model's " + std::string(name) + " is " + std::to_string(size) +
                           ", but the course's kernels need it to be " + rule + ".");
  };
  const int pack = int8 ? 16 : 8;
  const std::string packs = "a multiple of " + std::to_string(pack);
  require(config.hidden % pack == 0, "hidden_size", config.hidden, packs);
  require(config.intermediate % pack == 0, "intermediate_size", config.intermediate, packs);
  require(config.hidden <= 8192, "hidden_size", config.hidden, "at most 8192");
  require(config.head_size == 64 || config.head_size == 128, "head_dim", config.head_size,
          "64 or 128");
  require(config.heads <= 1024, "num_attention_heads", config.heads, "at most 1024");
  require(config.vocabulary <= 262144, "vocab_size", config.vocabulary, "at most 262144");
}

inline std::string gigabytes(double bytes) {
  char text[32];
  std::snprintf(text, sizeof text, "%.1f GB", bytes / 1e9);
  return text;
}

inline void check_memory(const Bytes& bytes, int context, bool int8) {
  // A matrix is in bf16 until it has been rounded. The driver rounds each allocation up, too.
  const double weights = bytes.matrices + bytes.embeddings + (int8 ? bytes.largest_bf16 : 0);
  const double cache = context * bytes.cached_token;
  const double on_card = 1.02 * (weights + cache) + 64e6;
  const auto require = [&](double needed, double there, const std::string& whose) {
    if (needed <= there) return;
    throw host::ModelError("This model needs " + gigabytes(needed) + " of " + whose +
                           " memory, and " + gigabytes(there) + " can be had. Its weights take " +
                           gigabytes(weights) + ", and its KV cache " + gigabytes(cache) +
                           ". Try a smaller model" + (int8 ? "" : ", --int8") +
                           " or a smaller --context.");
  };

  // Each matrix passes through the host, perhaps as float32 beside its bf16 copy.
  const double on_host = 3 * bytes.largest_bf16 + (kOnSimulator ? on_card : 0);
  require(on_card, double(free_device_bytes()), kOnSimulator ? "the simulator's" : "the card's");
  require(on_host, double(sysconf(_SC_PHYS_PAGES)) * double(sysconf(_SC_PAGESIZE)),
          "this machine's");
}
