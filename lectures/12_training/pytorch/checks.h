// A kernel gets a bare pointer and believes it. These rules are what make that safe. Each throws a
// RuntimeError in Python, which names the rule, the argument and the cure.
#pragma once

#include <ATen/core/Tensor.h>

#include <cstdint>

// The exercises count elements in an int, and a thread's index may run a little past the end.
constexpr int64_t kMaxElements = (int64_t{1} << 31) - (1 << 16);

// An exercise may give each row or column a block along y, and a grid has only so many there.
constexpr int64_t kMaxGridSide = 65535;

// The checker's arrays start on such a boundary, so a kernel that passes may load a float4.
constexpr uintptr_t kAlignment = 16;

inline bool is_dense(const at::Tensor& x) {
  return x.layout() == at::kStrided && x.is_contiguous();
}

inline bool is_aligned(const at::Tensor& x) {
  return reinterpret_cast<uintptr_t>(x.const_data_ptr()) % kAlignment == 0;
}

#define CHECK_CUDA_TENSOR(x)                                                                   \
  TORCH_CHECK((x).is_cuda(), "CHECK_CUDA_TENSOR: " #x " must be a CUDA tensor, but it is on ", \
              (x).device(), ". Try " #x ".cuda()")

#define CHECK_CONTIGUOUS(x)                                                                   \
  TORCH_CHECK(is_dense(x),                                                                    \
              "CHECK_CONTIGUOUS: " #x " must be dense and contiguous, row after row. Try " #x \
              ".contiguous()")

#define CHECK_RULE(rule, ...) TORCH_CHECK(rule, "CHECK_INPUT: ", __VA_ARGS__)

// All the rules for one tensor. `first` is the operator's first argument.
#define CHECK_INPUT(x, first)                                                                      \
  do {                                                                                             \
    CHECK_CUDA_TENSOR(x);                                                                          \
    CHECK_CONTIGUOUS(x);                                                                           \
    CHECK_RULE((x).device() == (first).device(), #x " must be on the same device as " #first);     \
    CHECK_RULE((x).scalar_type() == at::kFloat, #x " must have dtype float32, not ",               \
               (x).scalar_type(), ". Try " #x ".float()");                                         \
    CHECK_RULE((x).dim() > 0 && (x).numel() > 0,                                                   \
               #x " must be neither a scalar nor empty, but its shape is ", (x).sizes());          \
    CHECK_RULE((x).numel() <= kMaxElements,                                                        \
               #x " is too large to index with an int: the limit is ", kMaxElements, " elements"); \
    CHECK_RULE(is_aligned(x), #x " must be aligned to 16 bytes. Try " #x ".clone()");              \
  } while (false)

#define CHECK_SHAPE(x, shape) \
  CHECK_RULE((x).sizes() == (shape), #x " must have shape ", shape, ", not ", (x).sizes())
