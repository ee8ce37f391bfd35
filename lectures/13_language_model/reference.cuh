// The same model in plain C++, in double and with no kernel. Read this first: it is all that a
// language model does.
#pragma once

#include <cmath>
#include <map>
#include <numeric>
#include <string>
#include <vector>

#include "frequencies.h"
#include "weights.cuh"

class Reference {
 public:
  using Vector = std::vector<double>;

  Reference(const host::Config& config, Source source)
      : config_(config), source_(std::move(source)), caches_(config.layers) {}

  // Reads one more token, and gives a logit for each token that could follow.
  Vector read(int token) {
    const std::string embeddings = "model.embed_tokens.weight";
    Vector x =
        part(tensor(embeddings, {config_.vocabulary, config_.hidden}), token, config_.hidden);
    for (int layer = 0; layer < config_.layers; ++layer) {
      add(x, attention(layer, rmsnorm(layer_tensor(layer, "input_layernorm"), x)));
      add(x, feed_forward(layer, rmsnorm(layer_tensor(layer, "post_attention_layernorm"), x)));
    }
    return product(config_.tied_embeddings ? embeddings : "lm_head.weight", config_.vocabulary,
                   rmsnorm("model.norm.weight", x));
  }

 private:
  struct Cached {
    Vector keys;
    Vector values;
  };

  Vector attention(int layer, const Vector& x) {
    const int size = config_.head_size;
    const auto name = [&](const std::string& part) {
      return layer_tensor(layer, "self_attn." + part);
    };
    std::vector<Cached>& cache = caches_[layer];
    const int position = int(cache.size());
    const Vector queries = product(name("q_proj"), config_.heads * size, x);
    const Vector keys = product(name("k_proj"), config_.kv_heads * size, x);
    cache.push_back({turn_heads(name("k_norm"), keys, position),
                     product(name("v_proj"), config_.kv_heads * size, x)});

    const Vector turned = turn_heads(name("q_norm"), queries, position);
    Vector blends;
    for (int head = 0; head < config_.heads; ++head) {
      const int kv_head = head / (config_.heads / config_.kv_heads);
      Vector blend(size);
      double sum = 0;
      for (const Cached& past : cache) {
        const double score = dot(part(turned, head, size), part(past.keys, kv_head, size));
        const double weight = std::exp(score / std::sqrt(size));
        add(blend, part(past.values, kv_head, size), weight);
        sum += weight;
      }
      for (const double value : blend) blends.push_back(value / sum);
    }
    return product(name("o_proj"), config_.hidden, blends);
  }

  // RoPE, after the RMSNorm of each head if the model has one.
  Vector turn_heads(const std::string& norm, const Vector& heads, int position) {
    const std::vector<float> frequencies = rope_frequencies(config_);
    const int size = config_.head_size, pairs = size / 2;
    Vector turned(heads.size());
    for (int start = 0; start < int(heads.size()); start += size) {
      Vector head = part(heads, start / size, size);
      if (config_.normalises_heads) head = rmsnorm(norm, head);
      for (int pair = 0; pair < pairs; ++pair) {
        const double x = head[pair], y = head[pair + pairs];
        const double angle = position * double(frequencies[pair]);
        turned[start + pair] = x * std::cos(angle) - y * std::sin(angle);
        turned[start + pair + pairs] = x * std::sin(angle) + y * std::cos(angle);
      }
    }
    return turned;
  }

  Vector feed_forward(int layer, const Vector& x) {
    const Vector gate = product(layer_tensor(layer, "mlp.gate_proj"), config_.intermediate, x);
    Vector up = product(layer_tensor(layer, "mlp.up_proj"), config_.intermediate, x);
    for (size_t i = 0; i < up.size(); ++i) up[i] *= gate[i] / (1 + std::exp(-gate[i]));
    return product(layer_tensor(layer, "mlp.down_proj"), config_.hidden, up);
  }

  Vector rmsnorm(const std::string& name, Vector x) {
    const int size = int(x.size());
    const Vector& gains = tensor(name, {size});
    const double root = std::sqrt(dot(x, x) / size + config_.epsilon);
    for (int i = 0; i < size; ++i) x[i] *= gains[i] / root;
    return x;
  }

  Vector product(const std::string& name, int rows, const Vector& x) {
    const int cols = int(x.size());
    const Vector& matrix = tensor(name, {rows, cols});
    Vector y(rows);
    for (int row = 0; row < rows; ++row) y[row] = dot(part(matrix, row, cols), x);
    return y;
  }

  const Vector& tensor(const std::string& name, const Shape& shape) {
    Vector& values = tensors_[name];
    if (!values.empty()) return values;
    for (const bf16 value : load(source_, name, shape)->to_host()) values.push_back(float(value));
    return values;
  }

  // Row `index` of a matrix, or head `index` of a vector.
  static Vector part(const Vector& all, ptrdiff_t index, int size) {
    return {all.begin() + index * size, all.begin() + (index + 1) * size};
  }

  static double dot(const Vector& a, const Vector& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
  }

  static void add(Vector& to, const Vector& more, double times = 1) {
    for (size_t i = 0; i < to.size(); ++i) to[i] += times * more[i];
  }

  host::Config config_;
  Source source_;
  std::map<std::string, Vector> tensors_;    // Those fetched so far.
  std::vector<std::vector<Cached>> caches_;  // For each layer, and each token so far.
};
