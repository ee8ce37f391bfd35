// An array in pinned host memory that frees itself: DeviceBuffer's twin on the host.
#pragma once

#include <algorithm>
#include <vector>

#include "workbook.cuh"

template <typename T>
class PinnedBuffer {
 public:
  explicit PinnedBuffer(const std::vector<T>& values) : size_(values.size()) {
    CHECK_CUDA(cudaMallocHost(&data_, size_ * sizeof(T)));
    std::copy(values.begin(), values.end(), data_);
  }

  PinnedBuffer(const PinnedBuffer&) = delete;
  PinnedBuffer& operator=(const PinnedBuffer&) = delete;
  ~PinnedBuffer() { cudaFreeHost(data_); }

  // An ordinary host pointer, which the CPU may follow.
  T* data() { return data_; }
  std::vector<T> to_vector() const { return {data_, data_ + size_}; }

 private:
  T* data_ = nullptr;
  size_t size_;
};
