// A matrix of weights: in bf16 as it came, or rounded to one byte for each weight.
#pragma once

#include <memory>

#include "kernels.cuh"
#include "tensors.cuh"

// A warp for each row. The row's largest weight becomes ±127, and the rest follow in proportion.
__global__ void quantise(const bf16* weights, int8_t* bytes, float* scales, int cols) {
  const size_t row = size_t(blockIdx.x) * cols;
  float largest = 0;
  for (int col = threadIdx.x; col < cols; col += kWarpSize) {
    largest = fmaxf(largest, fabsf(__bfloat162float(weights[row + col])));
  }
  const float scale = fmaxf(warp_max(largest) / 127, FLT_MIN);  // A row may be all zeros.
  for (int col = threadIdx.x; col < cols; col += kWarpSize) {
    bytes[row + col] = int8_t(__float2int_rn(__bfloat162float(weights[row + col]) / scale));
  }
  if (threadIdx.x == 0) scales[blockIdx.x] = scale;
}

class Matrix {
 public:
  Matrix(const Tensor& weights, int cols, bool int8) : rows_(weights->size() / cols), cols_(cols) {
    if (!int8) {
      weights_ = weights;
      return;
    }
    bytes_ = std::make_unique<DeviceBuffer<int8_t>>(weights->size());
    scales_ = std::make_unique<DeviceBuffer<float>>(rows_);
    quantise<<<rows_, kWarpSize>>>(weights->data(), bytes_->data(), scales_->data(), cols_);
    CHECK_CUDA(cudaGetLastError());
    CHECK_CUDA(cudaDeviceSynchronize());  // The caller is about to free the bf16 weights.
  }

  // y = matrix · x
  void multiply(const bf16* x, bf16* y, cudaStream_t stream) const {
    if (weights_) {
      gemv::solve(weights_->data(), x, y, rows_, cols_, stream);
    } else {
      gemv_int8::solve(bytes_->data(), scales_->data(), x, y, rows_, cols_, stream);
    }
  }

 private:
  int rows_;
  int cols_;
  Tensor weights_;
  std::unique_ptr<DeviceBuffer<int8_t>> bytes_;
  std::unique_ptr<DeviceBuffer<float>> scales_;
};
