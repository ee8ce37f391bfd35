// The network. Read forward() from the top and backward() from the bottom: they match line by line.
#pragma once

#include <array>
#include <vector>

#include "exercise_kernels.cuh"
#include "tensor.cuh"

struct Network {
  Weights embed{kEmbed}, keys{kKeys}, bias{kBias}, values{kValues}, gain{kGain}, readout{kReadout};
  const std::array<Weights*, kParameters> parameters{&embed,  &keys, &bias,
                                                     &values, &gain, &readout};

  // A row for each picture. All are kept after forward(), because backward() reads them.
  Tensor pixels{kBatch, kPixels};
  Tensor features{kBatch, kWidth};
  Tensor matches{kBatch, kMemories}, scores{kBatch, kMemories}, attention{kBatch, kMemories};
  Tensor recalled{kBatch, kWidth}, sum{kBatch, kWidth}, normed{kBatch, kWidth};
  Tensor logits{kBatch, kClasses};
  DeviceBuffer<float> scales{kBatch};

  DeviceBuffer<int> labels{kBatch};
  Tensor losses{1, kBatch}, total{1, 1};
  cudaStream_t stream = nullptr;  // The default stream.

  void forward(const Batch& batch) {
    upload(pixels.data(), batch.pixels);
    multiply(pixels, embed, features);  // Describe the picture.
    multiply(features, keys, matches);  // How much is it like each memory?
    add_bias::solve(matches.data(), bias.data(), scores.data(), kBatch, kMemories, stream);
    softmax_online::solve(scores.data(), attention.data(), kBatch, kMemories, stream);
    multiply(attention, values, recalled);  // Blend what those memories hold.
    residual_rmsnorm_forward::solve(recalled.data(), features.data(), gain.data(), sum.data(),
                                    normed.data(), scales.data(), kBatch, kWidth, kNormEpsilon,
                                    stream);
    multiply(normed, readout, logits);  // A score for each digit.
  }

  // The turning point: returns the mean loss, and leaves the gradient of the logits.
  float loss(const Batch& batch) {
    upload(labels.data(), batch.labels);
    upload(total.grad(), {1.0f / kBatch});  // The mean is total / kBatch.
    row_sums_backward::solve(total.grad(), losses.grad(), 1, kBatch, stream);
    cross_entropy::solve(logits.data(), labels.data(), losses.grad(), losses.data(), logits.grad(),
                         kBatch, kClasses, stream);
    row_sums::solve(losses.data(), total.data(), 1, kBatch, stream);
    return total.values.to_host()[0] / kBatch;
  }

  void backward() {
    multiply_backward(normed, readout, logits.grad());
    residual_rmsnorm_backward::solve(sum.data(), scales.data(), gain.data(), sum.grad(),
                                     normed.grad(), recalled.grad(), gain.grad(), kBatch, kWidth,
                                     stream);
    multiply_backward(attention, values, recalled.grad());
    softmax_backward::solve(attention.data(), attention.grad(), scores.grad(), kBatch, kMemories,
                            stream);
    column_sums::solve(scores.grad(), bias.grad(), kBatch, kMemories, stream);
    multiply_backward(features, keys, scores.grad());  // An add hands its gradient on unchanged.

    // features was used twice, so its gradients add up. As the residual it had that of recalled.
    saxpy_wide::solve(1.0f, recalled.grad(), features.grad(), features.size(), stream);
    multiply_backward(pixels, embed, features.grad());
  }

  void update(int step) {
    for (Weights* weights : parameters) {
      adamw::solve(weights->data(), weights->grad(), weights->mean.data(), weights->square.data(),
                   weights->size(), step, rate_at(step), kBeta1, kBeta2, kAdamEpsilon, kDecay,
                   stream);
    }
  }

  void multiply(Tensor& a, Tensor& b, Tensor& c) {
    sgemm_column::solve(a.data(), b.data(), c.data(), a.rows, b.cols, a.cols, stream);
  }

  void multiply_backward(Tensor& a, Tensor& b, const float* d_c) {
    matmul_backward::solve(a.data(), b.data(), d_c, a.grad(), b.grad(), a.rows, b.cols, a.cols,
                           stream);
  }
};
