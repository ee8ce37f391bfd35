// What training keeps on the GPU: a gradient beside every matrix, and two averages beside a weight.
#pragma once

#include <vector>

#include "buffer.cuh"
#include "settings.cuh"

struct Tensor {
  int rows;
  int cols;
  DeviceBuffer<float> values;
  DeviceBuffer<float> gradients;

  Tensor(int rows, int cols) : rows(rows), cols(cols), values(size()), gradients(size()) {
    gradients.zero();  // And zero they stay, where the loss makes no use of the tensor.
  }

  int size() const { return rows * cols; }
  float* data() { return values.data(); }
  float* grad() { return gradients.data(); }
};

template <typename T>
void upload(T* device, const std::vector<T>& host) {
  CHECK_CUDA(cudaMemcpy(device, host.data(), host.size() * sizeof(T), cudaMemcpyHostToDevice));
}

struct Weights : Tensor {
  DeviceBuffer<float> mean;
  DeviceBuffer<float> square;

  explicit Weights(Parameter parameter)
      : Tensor(kShapes[parameter].rows, kShapes[parameter].cols), mean(size()), square(size()) {
    upload(data(), first_weights(parameter));
    mean.zero();
    square.zero();
  }
};
