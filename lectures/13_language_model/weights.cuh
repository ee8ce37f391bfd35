// A model's weights on the card. Matrices that multiply the same vector are stacked into one, so
// that a layer has four products and not seven.
#pragma once

#include <string>
#include <vector>

#include "host/model_files.h"
#include "matrix.cuh"
#include "tensors.cuh"

struct Layer {
  Tensor attention_norm;
  Matrix qkv;             // Gives the queries, then the keys, then the values.
  Tensor q_norm, k_norm;  // Only Qwen3 has these.
  Matrix output;
  Tensor feed_forward_norm;
  Matrix gate_up;
  Matrix down;
};

struct Weights {
  Tensor embeddings;
  std::vector<Layer> layers;
  Tensor final_norm;
  Matrix head;  // Gives a logit for each token of the vocabulary.
};

inline std::string layer_tensor(int layer, const std::string& part) {
  return "model.layers." + std::to_string(layer) + "." + part + ".weight";
}

inline Layer load_layer(const host::Config& config, const Source& source, bool int8, int layer) {
  const auto gains = [&](const char* name, int size) {
    return load(source, layer_tensor(layer, name), {size});
  };

  // Rows follow one another in memory, so to stack matrices is to load them end to end.
  struct Part {
    const char* name;
    int rows;
  };
  const auto stack = [&](std::initializer_list<Part> parts, int cols) {
    size_t rows = 0;
    for (const Part& part : parts) rows += part.rows;
    const Tensor all = std::make_shared<DeviceBuffer<bf16>>(rows * cols);
    bf16* to = all->data();
    for (const Part& part : parts) {
      source(layer_tensor(layer, part.name), {part.rows, cols}, to);
      to += size_t(part.rows) * cols;
    }
    return Matrix(all, cols, int8);
  };

  const int hidden = config.hidden, wide = config.intermediate;
  const int q = config.heads * config.head_size, kv = config.kv_heads * config.head_size;
  return {
      gains("input_layernorm", hidden),
      stack({{"self_attn.q_proj", q}, {"self_attn.k_proj", kv}, {"self_attn.v_proj", kv}}, hidden),
      config.normalises_heads ? gains("self_attn.q_norm", config.head_size) : nullptr,
      config.normalises_heads ? gains("self_attn.k_norm", config.head_size) : nullptr,
      stack({{"self_attn.o_proj", hidden}}, q),
      gains("post_attention_layernorm", hidden),
      stack({{"mlp.gate_proj", wide}, {"mlp.up_proj", wide}}, hidden),
      stack({{"mlp.down_proj", hidden}}, wide),
  };
}

inline Weights load_weights(const host::Config& config, const Source& source, bool int8) {
  const Shape table = {config.vocabulary, config.hidden};
  const Tensor embeddings = load(source, "model.embed_tokens.weight", table);
  Matrix head(config.tied_embeddings ? embeddings : load(source, "lm_head.weight", table),
              config.hidden, int8);
  std::vector<Layer> layers;
  layers.reserve(config.layers);
  for (int i = 0; i < config.layers; ++i) layers.push_back(load_layer(config, source, int8, i));
  return {embeddings, std::move(layers), load(source, "model.norm.weight", {config.hidden}),
          std::move(head)};
}
