// A warp's walk down a strip of a picture, two lines at a time, for a stencil of radius 3.
//
// A strip is 32 quads wide, one for each lane. The warp copies its lines to a ring in shared
// memory, far enough ahead to hide the latency of global memory. Warps share nothing, so the only
// barrier is __syncwarp().
#pragma once

#include <algorithm>
#include <climits>
#include <cstdint>

#include "architecture.cuh"
#include "ptx/cp_async.cuh"

constexpr int kStripCols = 32 * 4;
constexpr int kHaloRows = 3;
constexpr int kLinesPerStep = 2;

// Starts a copy to shared memory, or writes zeros unless `inside`. Lecture 10 explains cp.async.
// Cards before sm_80 do not have it, and copy at once.
template <typename T>
__device__ void start_copy(T* to_shared, const T* from, bool inside = true) {
#if __CUDA_ARCH__ >= 800
  if constexpr (sizeof(T) == 4) {
    cp_async_with_line(to_shared, from, inside);
  } else {
    cp_async<sizeof(T)>(to_shared, from, inside);
  }
#else
  *to_shared = inside ? *from : T{};
#endif
}

__device__ inline void close_copies() {
#if __CUDA_ARCH__ >= 800
  cp_async_commit();
#endif
}

// Waits for all the warp's copies, except the last kPending groups that close_copies() made.
template <int kPending>
__device__ void wait_for_copies() {
#if __CUDA_ARCH__ >= 800
  cp_async_wait<kPending>();
#endif
  __syncwarp();
}

// How to cut a picture into about as many strips as the card should run at once.
struct Strips {
  int height;  // Whole steps, and no less than the two halos.
  int across;
  int count;
  uint64_t reciprocal;  // Of `across`, times 2^48. A division would hold up a warp's first copies.
};

inline Strips cut_into_strips(int rows, int cols, int warps_per_sm) {
  const int warps = warps_per_sm * device_attribute(cudaDevAttrMultiProcessorCount);
  const int across = cdiv(cols, kStripCols);
  const int steps = cdiv(rows, std::max(warps / across, 1) * kLinesPerStep);
  const int height = std::max(steps * kLinesPerStep, 2 * kHaloRows);
  return {height, across, across * cdiv(rows, height), (uint64_t{1} << 48) / across + 1};
}

enum class Picture {
  kAligned,    // At least a strip wide, and cols is a multiple of four.
  kUnaligned,  // At least a strip wide.
  kNarrow,
};

// Each warp of the grid takes one strip. Outside the picture, lines hold zeros and nothing is
// stored. The ring holds kSteps steps, and at least one more than the two halos take.
//
// Every instruction here takes the place of a multiply-add, so a step tests as little as it can.
// For example, the last strip moves left until the picture has all its columns.
template <Picture kPicture, int kSteps>
class StripWalk {
 public:
  // A line is the strip with a quad of halo at each side. cp.async reads each sector twice unless
  // the strip starts at a multiple of 128 bytes, so lines are padded from 34 quads to 40.
  static constexpr int kLineFloats = 160;
  static constexpr int kStepFloats = kLinesPerStep * kLineFloats;
  static constexpr int kMargin = 32;
  struct alignas(128) Memory {
    float ring[kMargin + kSteps * kStepFloats];
    float4 results[kLinesPerStep][32];
  };

  __device__ StripWalk(Memory& memory, const float* in, float* out, int rows, int cols,
                       Strips strips)
      : memory_(memory), cols_(cols) {
    // After the shuffle, the compiler knows that all lanes have the same strip.
    const unsigned strip = __shfl_sync(~0u, blockIdx.x * (blockDim.x / 32) + threadIdx.x / 32, 0);
    const int band = static_cast<int>(strip * strips.reciprocal >> 48);
    const int top = band * strips.height;
    const int own_left = (strip - band * strips.across) * kStripCols;
    const int left = kPicture == Picture::kNarrow ? 0 : min(own_left, cols - kStripCols);
    const int col = left + kPerLane * lane();
    const int side_col = left + side_x();

    height_ = min(strips.height, rows - top);
    lines_left_ = min(rows - top, strips.height + kHaloRows) + kHaloRows;
    side_needs_ = side_col >= 0 && side_col < cols ? side_line() : INT_MAX;
    edge_ = (kPicture == Picture::kNarrow ? cols : own_left) - col;
    in_ = in + (static_cast<long long>(top - kHaloRows) * cols + col);
    side_ = in + (static_cast<long long>(top - kHaloRows + side_line()) * cols + side_col);
    out_ = out + (size_t(top) * cols + col);
    ring_ = memory.ring + kMargin + kPerLane * lane();
    side_ring_ = memory.ring + kMargin + side_line() * kLineFloats + side_x();
    quads_ = memory.ring + kMargin + 4 * lane() - 4;

#pragma unroll
    for (int step = 0; step < kSteps - 1; ++step) {
      fetch_into(step * kStepFloats, top == 0 ? kHaloRows - step * kLinesPerStep : 0);
    }
  }

  // The rows of the result that this strip has. The lowest strips have fewer than the others.
  __device__ int height() const { return height_; }

  // Waits for the lines of this step.
  __device__ void wait() const { wait_for_copies<kSteps - 2>(); }

  // Three quads of this step's line y. The middle one has this lane's columns.
  __device__ const float4* quads(int y) const {
    return reinterpret_cast<const float4*>(quads_ + place_ + y * kLineFloats);
  }

  // Refills the place of the step before this one, which every lane has left.
  __device__ void fetch() { fetch_into(place_before_); }

  // After this, the last kSteps - 1 steps need no fetch().
  __device__ void stop_fetching() const { wait_for_copies<0>(); }

  __device__ void advance() {
    place_before_ = place_;
    place_ = place_ == kLastPlace ? 0 : place_ + kStepFloats;
  }

  // Stores this lane's four floats of the next row of the result, which is this step's row y.
  // That row may lie below the strip, and is then not inside.
  __device__ void store(int y, const float (&floats)[4], bool is_inside) {
    const float4 quad = make_float4(floats[0], floats[1], floats[2], floats[3]);
    if constexpr (kPieces == 1) {
      if (is_inside && owns(0)) *reinterpret_cast<float4*>(out_) = quad;
    } else {
      // If each lane stored its own four floats one by one, every request would write a quarter of
      // each sector. So the warp deals them out again first.
      memory_.results[y][lane()] = quad;
      __syncwarp();
      const float* dealt = reinterpret_cast<const float*>(memory_.results[y]) + lane();
#pragma unroll
      for (int piece = 0; piece < kPieces; ++piece) {
        if (is_inside && owns(piece)) out_[32 * piece] = dealt[32 * piece];
      }
    }
    out_ += cols_;
  }

 private:
  // A lane moves a line as one quad or, if rows are not aligned, as four floats that lie 32 apart.
  using Piece = std::conditional_t<kPicture == Picture::kAligned, float4, float>;
  static constexpr int kPerLane = sizeof(Piece) / sizeof(float);
  static constexpr int kPieces = 4 / kPerLane;
  static constexpr int kLastPlace = (kSteps - 1) * kStepFloats;

  __device__ static int lane() { return threadIdx.x % 32; }

  // Eight lanes copy the halo of a line, a float each.
  __device__ static int side_line() { return lane() / 8; }
  __device__ static int side_x() { return lane() % 8 - 4 + (lane() % 8 < 4 ? 0 : kStripCols); }

  // Whether this strip stores one of this lane's pieces.
  __device__ bool owns(int piece) const {
    return kPicture == Picture::kNarrow ? 32 * piece < edge_ : 32 * piece >= edge_;
  }

  // The first `above` lines of the step lie above the picture.
  __device__ void fetch_into(int place, int above = 0) {
    if (side_line() < kLinesPerStep) {
      start_copy(side_ring_ + place, side_, side_line() >= above && side_needs_ < lines_left_);
    }
    side_ += kLinesPerStep * cols_;
#pragma unroll
    for (int y = 0; y < kLinesPerStep; ++y, in_ += cols_) {
      Piece* to = reinterpret_cast<Piece*>(ring_ + place + y * kLineFloats);
      const Piece* from = reinterpret_cast<const Piece*>(in_);
#pragma unroll
      for (int piece = 0; piece < kPieces; ++piece) {
        const bool has_col = kPicture != Picture::kNarrow || owns(piece);
        start_copy(to + 32 * piece, from + 32 * piece, has_col && y >= above && y < lines_left_);
      }
    }
    lines_left_ -= kLinesPerStep;
    close_copies();
  }

  Memory& memory_;
  int cols_;
  int height_;
  int lines_left_;  // To fetch.
  int side_needs_;  // This lane copies its part of the halo while more lines than this are left.
  int edge_;        // From this lane's first column to where the strip's own columns start or end.
  const float* in_;
  const float* side_;
  float* out_;

  // This lane's parts of the ring's first line, and how far on this step and the one before it are.
  float* ring_;
  float* side_ring_;
  const float* quads_;
  int place_ = 0;
  int place_before_ = kLastPlace;
};
