// A model as Hugging Face keeps it: a folder with config.json and safetensors files.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace host {

// The model is damaged, too large or of a kind that we cannot run. The message says which.
struct ModelError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Llama 3 slows the slowest of RoPE's rotations further, to reach longer texts.
struct RopeStretch {
  double factor = 1;
  double low_frequency_factor = 1;
  double high_frequency_factor = 1;
  int original_positions = 1;
};

struct Config {
  int layers = 0;
  int hidden = 0;        // The length of a token's vector between layers.
  int intermediate = 0;  // Its length inside the feed-forward block.
  int heads = 0;
  int kv_heads = 0;  // Divides `heads`.
  int head_size = 0;
  int vocabulary = 0;
  int positions = 0;  // The longest text that it was trained for.
  float epsilon = 0;  // RMSNorm's.
  double rope_base = 0;
  std::optional<RopeStretch> rope_stretch;
  bool normalises_heads = false;  // Qwen3 has an RMSNorm on each head of q and k.
  bool tied_embeddings = false;   // The embedding matrix also makes the logits.
  std::vector<int> end_tokens;    // Any of these ends a reply.
};

Config read_config(const std::filesystem::path& folder);

// The tensors of model.safetensors, or of the shards that model.safetensors.index.json lists.
class Tensors {
 public:
  explicit Tensors(const std::filesystem::path& folder);

  bool has(const std::string& name) const { return places_.count(name) != 0; }

  // The bits of each element as a bfloat16, rounded from float16 or float32 if need be.
  // Throws ModelError unless the tensor is there and has this shape.
  std::vector<std::uint16_t> read(const std::string& name,
                                  const std::vector<std::int64_t>& shape) const;

 private:
  struct Place {
    std::filesystem::path file;
    std::string type;
    std::vector<std::int64_t> shape;
    std::uint64_t offset = 0;
    std::uint64_t bytes = 0;
  };

  void add_file(const std::filesystem::path& file);

  std::map<std::string, Place> places_;
};

}  // namespace host
