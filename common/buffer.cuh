// An array in GPU memory that frees itself. Lecture 1 spells out the calls that it wraps.
#pragma once

#include <vector>

#include "workbook.cuh"

template <typename T>
class DeviceBuffer {
 public:
  // Room for `size` elements, which hold no values yet.
  explicit DeviceBuffer(size_t size) : size_(size) { CHECK_CUDA(cudaMalloc(&data_, bytes())); }

  // A copy of a vector on the host.
  explicit DeviceBuffer(const std::vector<T>& host) : DeviceBuffer(host.size()) {
    CHECK_CUDA(cudaMemcpy(data_, host.data(), bytes(), cudaMemcpyHostToDevice));
  }

  DeviceBuffer(const DeviceBuffer&) = delete;
  DeviceBuffer& operator=(const DeviceBuffer&) = delete;
  ~DeviceBuffer() { cudaFree(data_); }

  // The device pointer: for kernels and CUDA calls, never to be followed on the host.
  T* data() { return data_; }
  const T* data() const { return data_; }

  size_t size() const { return size_; }
  size_t bytes() const { return size_ * sizeof(T); }

  void zero() { CHECK_CUDA(cudaMemset(data_, 0, bytes())); }

  // Waits for the kernels launched so far in the default stream, and copies the array back.
  std::vector<T> to_host() const {
    std::vector<T> host(size_);
    CHECK_CUDA(cudaMemcpy(host.data(), data_, bytes(), cudaMemcpyDeviceToHost));
    return host;
  }

 private:
  T* data_ = nullptr;
  size_t size_;
};
