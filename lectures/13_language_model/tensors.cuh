// Where weights come from: a model's files, or a random number generator on the card.
#pragma once

#include <cmath>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "bf16.cuh"
#include "buffer.cuh"
#include "host/model_files.h"

using Shape = std::vector<int64_t>;  // {length} or {rows, cols}.

inline size_t size_of(const Shape& shape) { return shape[0] * (shape.size() == 2 ? shape[1] : 1); }

// Puts the tensor that Hugging Face calls `name` into GPU memory at `to`.
using Source = std::function<void(const std::string& name, const Shape& shape, bf16* to)>;

// One tensor at a time passes through the host's memory, so the host need not hold the model.
inline Source model_files(const std::string& folder) {
  return [files = host::Tensors(folder)](const std::string& name, const Shape& shape, bf16* to) {
    const std::vector<uint16_t> bits = files.read(name, shape);
    CHECK_CUDA(cudaMemcpy(to, bits.data(), bits.size() * sizeof(bf16), cudaMemcpyHostToDevice));
  };
}

// Each element is a hash of its index (SplitMix64), so no thread needs another's numbers.
__global__ void fill_randomly(bf16* to, size_t size, uint64_t seed, float middle, float spread) {
  const size_t i = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
  if (i >= size) return;
  uint64_t bits = seed + i * 0x9e3779b97f4a7c15;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  to[i] = __float2bfloat16(middle + spread * (float(bits >> 40) / (1 << 23) - 1));
}

// A model that talks nonsense, at just the speed of a real one. A norm's gains are near 1, and a
// matrix's weights have a variance of 1 / cols, so that a product is about as large as its input.
inline void random_weights(const std::string& name, const Shape& shape, bf16* to) {
  constexpr int kBlockSize = 256;
  const bool gains = shape.size() == 1;
  const float spread = gains ? 0.5f : std::sqrt(3.0f / float(shape[1]));
  fill_randomly<<<cdiv(size_of(shape), kBlockSize), kBlockSize>>>(
      to, size_of(shape), std::hash<std::string>()(name), gains ? 1.0f : 0.0f, spread);
  CHECK_CUDA(cudaGetLastError());
}

// Shared, because in some models one matrix has two uses.
using Tensor = std::shared_ptr<DeviceBuffer<bf16>>;

inline Tensor load(const Source& source, const std::string& name, const Shape& shape) {
  Tensor tensor = std::make_shared<DeviceBuffer<bf16>>(size_of(shape));
  source(name, shape, tensor->data());
  return tensor;
}
