// The same network on the CPU, in double, with no kernel in it. It gets the same first weights and
// the same batches, and from then on it never looks at the GPU's numbers.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "matrix.cuh"
#include "settings.cuh"

inline Matrix softmax(Matrix x) {
  for (int row = 0; row < x.rows; ++row) {
    double* values = x[row];
    const double maximum = *std::max_element(values, values + x.cols);
    double sum = 0;
    for (int col = 0; col < x.cols; ++col) sum += values[col] = std::exp(values[col] - maximum);
    for (int col = 0; col < x.cols; ++col) values[col] /= sum;
  }
  return x;
}

struct Twin {
  std::array<Matrix, kParameters> weights, gradients, means, squares;

  Twin() {
    for (int p = 0; p < kParameters; ++p) {
      weights[p] = Matrix(kShapes[p].rows, kShapes[p].cols, first_weights(p));
      means[p] = squares[p] = Matrix(kShapes[p].rows, kShapes[p].cols);
    }
  }

  // Forward and backward. Returns the mean loss, and leaves the gradients.
  double learn_from(const Batch& batch) {
    const double* gain = weights[kGain][0];
    const Matrix pixels(kBatch, kPixels, batch.pixels);
    const Matrix features = pixels * weights[kEmbed];
    const Matrix attention = softmax(features * weights[kKeys] + weights[kBias]);
    const Matrix sum = attention * weights[kValues] + features;
    const Matrix scales = tabulate(kBatch, 1, [&](int row, int) {
      return 1 / std::sqrt(dot(sum[row], sum[row], kWidth) / kWidth + kNormEpsilon);
    });
    const Matrix unit =
        tabulate(kBatch, kWidth, [&](int row, int col) { return sum[row][col] * *scales[row]; });
    const Matrix normed =
        tabulate(kBatch, kWidth, [&](int row, int col) { return unit[row][col] * gain[col]; });
    const Matrix p = softmax(normed * weights[kReadout]);

    double loss = 0;
    for (int row = 0; row < kBatch; ++row) loss -= std::log(p[row][batch.labels[row]]) / kBatch;

    const Matrix d_logits = tabulate(kBatch, kClasses, [&](int row, int col) {
      return (p[row][col] - (col == batch.labels[row])) / kBatch;
    });
    const Matrix d_normed = d_logits * transposed(weights[kReadout]);
    const Matrix along = tabulate(
        kBatch, 1, [&](int row, int) { return dot(d_normed[row], normed[row], kWidth) / kWidth; });
    const Matrix d_sum = tabulate(kBatch, kWidth, [&](int row, int col) {
      return *scales[row] * (d_normed[row][col] * gain[col] - unit[row][col] * *along[row]);
    });
    const Matrix d_attention = d_sum * transposed(weights[kValues]);
    const Matrix d_scores = tabulate(kBatch, kMemories, [&](int row, int col) {
      return attention[row][col] *
             (d_attention[row][col] - dot(attention[row], d_attention[row], kMemories));
    });

    const Matrix ones = tabulate(1, kBatch, [](int, int) { return 1; });  // Sums the columns.
    gradients[kReadout] = transposed(normed) * d_logits;
    gradients[kGain] = ones * tabulate(kBatch, kWidth, [&](int row, int col) {
                         return d_normed[row][col] * unit[row][col];
                       });
    gradients[kValues] = transposed(attention) * d_sum;
    gradients[kBias] = ones * d_scores;
    gradients[kKeys] = transposed(features) * d_scores;
    gradients[kEmbed] = transposed(pixels) * (d_scores * transposed(weights[kKeys]) + d_sum);
    return loss;
  }

  void update(int step) {
    const double rate = rate_at(step);
    const double warmed1 = 1 - std::pow(double(kBeta1), step);
    const double warmed2 = 1 - std::pow(double(kBeta2), step);
    for (int p = 0; p < kParameters; ++p) {
      double* weight = weights[p][0];
      double* mean = means[p][0];
      double* square = squares[p][0];
      for (const double g : gradients[p].values) {
        *mean = kBeta1 * *mean + (1 - kBeta1) * g;
        *square = kBeta2 * *square + (1 - kBeta2) * g * g;
        const double direction = *mean / warmed1 / (std::sqrt(*square / warmed2) + kAdamEpsilon);
        *weight -= rate * (direction + kDecay * *weight);
        ++weight, ++mean, ++square;
      }
    }
  }
};
