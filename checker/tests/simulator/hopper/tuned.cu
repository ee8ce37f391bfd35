// Runs the parts of three solutions that `check` leaves out, because it simulates an older card.
#include <algorithm>
#include <vector>

#include "architecture.cuh"
#include "buffer.cuh"
#include "cluster_launch.cuh"
#include "dependent_launch.cuh"
#include "int4_tiles.cuh"
#include "normaliser.cuh"
#include "row_sum.cuh"

namespace softmax {
#include "11_transformer_kernels/softmax_wide.cu"
}
namespace rmsnorm {
#include "11_transformer_kernels/residual_rmsnorm.cu"
}
namespace int4_product {
#include "17_low_precision/gemm_int4.cu"
}

// Only two elements of this row count, and different blocks of a cluster have them.
DeviceBuffer<bf16> two_peaks(int cols, float ground, float first, float last) {
  std::vector<bf16> row(cols, bf16(ground));
  row[5] = first;
  row[cols - 5] = last;
  return DeviceBuffer<bf16>(row);
}

void print_peaks(const DeviceBuffer<bf16>& out) {
  const std::vector<bf16> row = out.to_host();
  printf("%g %g %g\n", float(row[5]), float(row[row.size() / 2]), float(row[row.size() - 5]));
}

int main() {
  // In the shorter row each warp sends its normaliser, and in the longer one each block.
  for (const int cols : {32768, 65544}) {
    DeviceBuffer<bf16> out(cols);
    softmax::solve(two_peaks(cols, -100, 100, 100).data(), out.data(), 1, cols, nullptr);
    print_peaks(out);
  }

  constexpr int kCols = 8192;
  DeviceBuffer<bf16> sum(kCols), out(kCols);
  rmsnorm::solve(two_peaks(kCols, 0, 3, -1).data(), two_peaks(kCols, 0, 1, -3).data(),
                 two_peaks(kCols, 1, 1, 1).data(), sum.data(), out.data(), 1, kCols, 0, nullptr);
  print_peaks(out);

  // Every weight is 7 - 8. There are so many groups that each team's ring wraps round.
  constexpr int kRows = 8, kGroups = 40, kDepth = kGroups * kGroupSize;
  const DeviceBuffer<bf16> a(std::vector<bf16>(kDepth, bf16(1.0f)));
  const DeviceBuffer<uint32_t> weights(std::vector<uint32_t>(kRows * kDepth / 8, 0x77777777));
  const DeviceBuffer<bf16> scales(std::vector<bf16>(kRows * kGroups, bf16(0.5f)));
  DeviceBuffer<bf16> c(kRows);
  int4_product::solve(a.data(), weights.data(), scales.data(), c.data(), 1, kRows, kDepth, nullptr);
  printf("%g %g\n", float(c.to_host().front()), float(c.to_host().back()));
}
