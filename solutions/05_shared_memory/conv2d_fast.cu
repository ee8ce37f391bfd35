// conv2d_fast: a 7 x 7 convolution in which nearly every instruction is a multiply-add.
//
// An SM can do four warps' multiply-adds in the time that shared memory serves one warp's load. So
// one load for each product would leave the arithmetic units idle. Here a thread slides a window
// down four columns. It keeps seven unfinished rows of outputs in registers, and adds each line of
// inputs to all of them: 3 loads for 196 products. The weights are in registers too.

#include "strip_walk.cuh"
#include "workbook.cuh"

constexpr int kRadius = 3;
constexpr int kFilterSize = 2 * kRadius + 1;

constexpr int kWarps = 4;
constexpr int kWarpsPerSm = 8;  // Enough to keep an SM busy. More would mean more halos.

struct alignas(16) Filter {
  float weights[kFilterSize][kFilterSize];
};

// What four neighbouring outputs need from one line.
struct Inputs {
  float values[4 + 2 * kRadius];
};

// sums[i] is the row of outputs that has had rows 0 to i of the filter, so sums[6] is finished.
using Window = float[kFilterSize][4];

__device__ Inputs read_inputs(const float4* quads) {
  const float4 a = quads[0];
  const float4 b = quads[1];
  const float4 c = quads[2];
  return {{a.y, a.z, a.w, b.x, b.y, b.z, b.w, c.x, c.y, c.z}};
}

// Unrolled, every index is a constant, so the arrays become registers.
__device__ void add_line(const Inputs& inputs, const Filter& filter, Window& sums) {
#pragma unroll
  for (int i = kFilterSize - 1; i >= 0; --i) {
    // Sliding is free: the first multiply-add reads one register and writes another.
    for (int col = 0; col < 4; ++col) sums[i][col] = i > 0 ? sums[i - 1][col] : 0.0f;
#pragma unroll
    for (int j = 0; j < kFilterSize; ++j) {
      const float weight = filter.weights[i][j];
      for (int col = 0; col < 4; ++col) sums[i][col] += weight * inputs.values[col + j];
    }
  }
}

// __launch_bounds__ gives the compiler the size of a block, and how many should fit on an SM. It
// then knows how many registers it may spend. Rows that are not aligned need more.
template <Picture kPicture, int kRingSteps>
__global__ void __launch_bounds__(32 * kWarps, kPicture == Picture::kAligned ? 5 : 3)
    conv2d_kernel(const float* __restrict__ in, const float* __restrict__ weights,
                  float* __restrict__ out, int rows, int cols, Strips strips) {
  using Walk = StripWalk<kPicture, kRingSteps>;
  __shared__ typename Walk::Memory memory[kWarps];
  __shared__ Filter shared_filter;

  // A copy to constant memory before the launch would take as long as a small picture does.
  if (threadIdx.x < kFilterSize * kFilterSize) {
    start_copy(reinterpret_cast<float*>(&shared_filter) + threadIdx.x, weights + threadIdx.x);
  }
  close_copies();
  Walk walk(memory[threadIdx.x / 32], in, out, rows, cols, strips);
  wait_for_copies<kRingSteps - 1>();  // The walk's first steps may still be on their way.
  __syncthreads();
  const Filter filter = shared_filter;

  Window sums = {};
  const auto step = [&](bool fetches, bool stores, int rows_left = kLinesPerStep) {
    walk.wait();
    Inputs inputs[kLinesPerStep];
    for (int y = 0; y < kLinesPerStep; ++y) inputs[y] = read_inputs(walk.quads(y));
    if (fetches) walk.fetch();
#pragma unroll
    for (int y = 0; y < kLinesPerStep; ++y) {
      add_line(inputs[y], filter, sums);
      if (stores) walk.store(y, sums[kFilterSize - 1], y < rows_left);
    }
    walk.advance();
  };

  // The first and last six lines also reach outputs of other strips. Their loops are unrolled, so
  // the compiler sees which sums are never stored, and leaves out those products.
#pragma unroll
  for (int y = 0; y < 2 * kRadius; y += kLinesPerStep) step(true, false);
  int rows_left = walk.height();
#pragma unroll 2
  for (; rows_left > 2 * kRadius; rows_left -= kLinesPerStep) step(true, true);
  walk.stop_fetching();
#pragma unroll
  for (int y = 0; y < 2 * kRadius; y += kLinesPerStep) step(false, true, rows_left - y);
}

void solve(const float* in, const float* filter, float* out, int rows, int cols,
           cudaStream_t stream) {
  const Strips strips = cut_into_strips(rows, cols, kWarpsPerSm);
  // A longer ring keeps more bytes in flight, but it takes longer to fill.
  const bool is_tall = strips.height > 48;
  auto kernel = is_tall ? conv2d_kernel<Picture::kAligned, 8> : conv2d_kernel<Picture::kAligned, 4>;
  if (cols % 4 != 0) {
    kernel =
        is_tall ? conv2d_kernel<Picture::kUnaligned, 6> : conv2d_kernel<Picture::kUnaligned, 4>;
  }
  if (cols < kStripCols) kernel = conv2d_kernel<Picture::kNarrow, 4>;
  kernel<<<cdiv(strips.count, kWarps), 32 * kWarps, 0, stream>>>(in, filter, out, rows, cols,
                                                                 strips);
  CHECK_CUDA(cudaGetLastError());
}
