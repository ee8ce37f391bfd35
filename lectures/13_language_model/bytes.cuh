// What a model costs in bytes: to hold, which decides whether it fits, and to read for each token,
// which decides how fast it can talk. Doubles hold whatever a damaged config asks for.
#pragma once

#include <algorithm>

#include "bf16.cuh"
#include "buffer.cuh"
#include "host/model_files.h"
#include "timer.cuh"

// The norms' gains, the int8 scales and the vectors between kernels are too small to count.
struct Bytes {
  double matrices;      // Those of the layers and the head. A token reads every one.
  double embeddings;    // A token reads one row. Zero if this matrix is the head as well.
  double cached_token;  // Its keys and values, in all layers. Every later token reads them.
  double largest_bf16;  // The largest matrix, as it is loaded.
};

inline Bytes bytes_of(const host::Config& config, bool int8) {
  const double hidden = config.hidden;
  const double q = double(config.heads) * config.head_size;
  const double kv = double(config.kv_heads) * config.head_size;
  const double qkv = (q + 2 * kv) * hidden, output = hidden * q;
  const double gate_up = 2 * hidden * config.intermediate, down = gate_up / 2;
  const double table = hidden * config.vocabulary;
  return {(config.layers * (qkv + output + gate_up + down) + table) * (int8 ? 1 : sizeof(bf16)),
          config.tied_embeddings && !int8 ? 0 : table * sizeof(bf16),
          2 * kv * config.layers * sizeof(bf16), std::max({qkv, gate_up, table}) * sizeof(bf16)};
}

inline double bytes_per_token(const Bytes& bytes, int cached) {
  return bytes.matrices + cached * bytes.cached_token;
}

inline size_t free_device_bytes() {
  size_t free = 0, total = 0;
  CHECK_CUDA(cudaMemGetInfo(&free, &total));
  return free;
}

// Lecture 3's ceiling: the bytes that a large copy reads and writes in a second.
inline double measure_copy_rate() {
  const size_t size = std::min(size_t(1) << 30, free_device_bytes() / 4);
  DeviceBuffer<char> from(size), to(size);
  from.zero();
  const float ms = median_ms(
      [&] { CHECK_CUDA(cudaMemcpyAsync(to.data(), from.data(), size, cudaMemcpyDeviceToDevice)); });
  return gb_per_s(2.0 * double(size), ms) * 1e9;
}
