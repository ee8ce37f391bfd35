// conv2d_fast: a 7 x 7 convolution, not far from the speed of a copy.
//
//   out[row][col] = the sum of filter[i][j] * in[row + i - 3][col + j - 3], for i and j in 0..6
//
// in and out are rows x cols, row-major, with at most a million rows. What lies outside is zero.
//
// The given code passes the picture through shared memory, so global memory is read only about
// once. Shared memory then becomes the bottleneck: an SM can do four warps' multiply-adds in the
// time that shared memory serves one warp's load. The solution is register tiling. Just as a block
// reuses values in shared memory, a thread can reuse values in its registers.
//
// Each thread walks down four columns. A line of inputs belongs to seven rows of outputs, so the
// thread keeps seven unfinished rows, and adds each line to all of them. This is a sliding window.
// You write read_inputs and add_line. A "quad" is four neighbouring floats, held in a float4.
//
// A local array stays in registers only if the compiler knows every index. So write `#pragma
// unroll` before each loop of fixed length.
//
// Budget, for 64 x 256: 7,000 shared load wavefronts and 1,000 global load requests.
// Target: 0.80 of the speed of a copy, for 8192 x 8192.
//
// Ground rules: work in parallel, let kernels write the outputs, and leave the inputs on the GPU.
// Put all the work in `stream`.
//
// Check your work with: ./workbook check conv2d_fast
// With a GPU, time it:  ./workbook bench conv2d_fast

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

// `quads` points into shared memory. quads[1] holds the inputs in this thread's own four columns.
__device__ Inputs read_inputs(const float4* quads) {
  // Load three whole quads, and return the ten floats that the outputs need.
  TODO();
  return {};
}

// Slides the window down by one line. Each row of outputs moves from sums[i - 1] to sums[i], and
// gains this line times row i of the filter. sums[0] starts from zero.
__device__ void add_line(const Inputs& inputs, const Filter& filter, Window& sums) {
  // Make all 196 products from registers.
  TODO();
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
