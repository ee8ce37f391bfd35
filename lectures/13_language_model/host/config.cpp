// config.json gives a model's shape. Whatever would change the arithmetic and is not done here is
// refused by name, since running without it would only give fluent nonsense.

#include "json_file.h"

namespace host {
namespace {

struct ConfigFile {
  const fs::path& file;
  const Json& json;

  int size(const char* key, int usual = 0) const {
    constexpr std::int64_t kLargest = 1 << 24;
    const Json& value = member(json, key);
    if (value.is_null() && usual > 0) return usual;
    if (!value.is_number_integer() || value < 1 || value > kLargest) {
      refuse(file, std::string(key) + " must be a whole number from 1 to 16,777,216");
    }
    return value;
  }

  double positive(const char* key, double usual = 0) const {
    const double value = member_or(json, key, usual);
    if (value <= 0) refuse(file, std::string(key) + " must be a number above 0");
    return value;
  }

  void refuse_unless(const char* key, const Json& supported) const {
    const Json& value = member(json, key);
    if (value.is_null() || value == supported) return;
    refuse(file, std::string(key) + " = " + value.dump().substr(0, 80) + " is not supported");
  }
};

// Version 5 of transformers gathers these under rope_parameters.
void read_rope(const ConfigFile& top, Config& config) {
  const Json& gathered = member(top.json, "rope_parameters");
  const ConfigFile rope{top.file, gathered.is_null() ? member(top.json, "rope_scaling") : gathered};
  config.rope_base = rope.positive("rope_theta", top.positive("rope_theta", 10000));
  for (const ConfigFile& part : {top, rope}) part.refuse_unless("partial_rotary_factor", 1.0);
  if (member(rope.json, "rope_type") == "llama3") {
    config.rope_stretch = {rope.positive("factor"), rope.positive("low_freq_factor"),
                           rope.positive("high_freq_factor"),
                           rope.size("original_max_position_embeddings")};
  } else {
    for (const char* key : {"rope_type", "type"}) rope.refuse_unless(key, "default");
  }
}

void add_end_tokens(const Json& json, Config& config) {
  for (const Json& token : member(json, "eos_token_id")) config.end_tokens.push_back(token);
}

Config config_from(const ConfigFile& top) {
  const std::string family = top.json.at("model_type");
  if (family != "llama" && family != "qwen3") {
    refuse(top.file,
           "model_type is " + Json(family).dump() + "; only llama and qwen3 are supported");
  }
  if (!member(top.json, "quantization_config").is_null()) {
    refuse(top.file, "the model is quantised. Take one with bfloat16, float16 or float32 weights");
  }
  top.refuse_unless("hidden_act", "silu");
  for (const char* key : {"attention_bias", "mlp_bias", "use_sliding_window"}) {
    top.refuse_unless(key, false);
  }

  Config config;
  const bool qwen3 = family == "qwen3";
  config.layers = top.size("num_hidden_layers");
  config.hidden = top.size("hidden_size");
  config.intermediate = top.size("intermediate_size");
  config.heads = top.size("num_attention_heads");
  config.kv_heads = top.size("num_key_value_heads", config.heads);
  config.head_size = top.size("head_dim", qwen3 ? 128 : config.hidden / config.heads);
  config.vocabulary = top.size("vocab_size");
  config.positions = top.size("max_position_embeddings", qwen3 ? 32768 : 2048);
  config.epsilon = static_cast<float>(top.positive("rms_norm_eps", 1e-6));
  config.normalises_heads = qwen3;
  config.tied_embeddings = member_or(top.json, "tie_word_embeddings", false);
  if (config.heads % config.kv_heads != 0) {
    refuse(top.file, "num_key_value_heads does not divide num_attention_heads");
  }
  read_rope(top, config);
  add_end_tokens(top.json, config);
  return config;
}

}  // namespace

Config read_config(const fs::path& folder) {
  if (!fs::is_directory(folder)) {
    refuse(folder, "it is not a folder. Lecture 13's lesson shows how to download a model");
  }
  const fs::path file = folder / "config.json";
  Config config = with_json(file, [&](const Json& json) { return config_from({file, json}); });
  if (const fs::path more = folder / "generation_config.json"; fs::exists(more)) {
    with_json(more, [&](const Json& json) { add_end_tokens(json, config); });
  }
  return config;
}

}  // namespace host
