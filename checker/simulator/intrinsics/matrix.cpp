#include <sim/abi.h>
#include <sim/matrix.h>

#include <algorithm>
#include <array>
#include <bit>

namespace sim {
namespace {

constexpr int kLanes = 32;
constexpr unsigned kWholeWarp = 0xffffffff;
constexpr int kMostPerLane = 20;  // Of both operands together: 32 x 16 and 8 x 16.

struct Position {
  int row;
  int col;
};

// The place of a lane's i-th element in a matrix of `rows` rows.
Position position_of(int lane, int i, int rows) {
  const int block = i / 2;
  const int blocks_down = rows / 8;
  return {block % blocks_down * 8 + lane / 4, block / blocks_down * 8 + lane % 4 * 2 + i % 2};
}

// The other way round: finds an element among those of all lanes, which lie `stride` apart.
float element_at(const float* offers, int stride, int rows, Position at) {
  const int lane = at.row % 8 * 4 + at.col % 8 / 2;
  const int block = at.col / 8 * (rows / 8) + at.row / 8;
  return offers[lane * stride + block * 2 + at.col % 2];
}

void require(bool kept, const char* rule, const char* operation, CallSite site) {
  if (!kept) fail_assertion(rule, site.file, site.line, operation);
}

void gather_whole_warp(const char* operation, const void* mine, std::size_t bytes, void* all,
                       CallSite site) {
  const unsigned lanes = warp_gather(operation, kWholeWarp, mine, bytes, all);
  require(lanes == kWholeWarp, "all 32 lanes of the warp take part", operation, site);
}

// Calls move(offset in the fragment, offset in the matrix, bytes) for each of this lane's accesses.
template <typename Move>
void for_each_access(const char* operation, const void* matrix, const MatrixLayout& layout,
                     CallSite site, Move move) {
  const std::size_t bytes = layout.element_bytes;
  require(reinterpret_cast<std::uintptr_t>(matrix) % 32 == 0,
          "the tile starts on a multiple of 32 bytes", operation, site);
  require(layout.line_stride * bytes % 16 == 0, "the leading dimension is a multiple of 16 bytes",
          operation, site);
  std::array<const void*, kLanes> matrices{};
  gather_whole_warp(operation, static_cast<const void*>(&matrix), sizeof matrix,
                    static_cast<void*>(matrices.data()), site);
  require(std::count(matrices.begin(), matrices.end(), matrix) == kLanes,
          "all lanes pass the same pointer", operation, site);

  const int together = layout.by_columns ? 1 : 2;  // Neighbours in a row move as one.
  for (int i = 0; i < layout.rows * layout.cols / kLanes; i += together) {
    const auto [row, col] = position_of(running_lane(), i, layout.rows);
    const std::size_t index =
        layout.by_columns ? col * layout.line_stride + row : row * layout.line_stride + col;
    move(i * bytes, index * bytes, together * bytes);
  }
}

}  // namespace

void warp_multiply(const char* operation, ProductShape shape, const float* a, const float* b,
                   float* sums, CallSite site) {
  const int a_count = shape.m * shape.k / kLanes;
  const int b_count = shape.n * shape.k / kLanes;
  const int stride = a_count + b_count;
  std::array<float, kMostPerLane> mine;
  std::copy_n(b, b_count, std::copy_n(a, a_count, mine.begin()));
  std::array<float, std::size_t{kMostPerLane} * kLanes> all;
  gather_whole_warp(operation, mine.data(), stride * sizeof(float), all.data(), site);

  for (int i = 0; i < shape.m * shape.n / kLanes; ++i) {
    const auto [row, col] = position_of(running_lane(), i, shape.m);
    double sum = sums[i];  // The hardware, too, rounds only once for the whole instruction.
    for (int k = 0; k < shape.k; ++k) {
      sum += double{element_at(all.data(), stride, shape.m, {row, k})} *
             element_at(all.data() + a_count, stride, shape.n, {col, k});
    }
    sums[i] = static_cast<float>(sum);
  }
}

void warp_multiply_bf16(const std::uint32_t* pairs, float* sums, CallSite site) {
  std::array<float, 12> wide;
  for (std::size_t i = 0; i < wide.size(); ++i) {
    wide[i] = std::bit_cast<float>(pairs[i / 2] >> (i % 2 * 16) << 16);
  }
  warp_multiply("mma.sync", {16, 8, 16}, wide.data(), wide.data() + 8, sums, site);
}

void load_fragment(void* elements, const void* matrix, const MatrixLayout& layout, CallSite site) {
  for_each_access("load_matrix_sync", matrix, layout, site,
                  [&](std::size_t in_fragment, std::size_t in_matrix, std::size_t bytes) {
                    load(static_cast<char*>(elements) + in_fragment,
                         static_cast<const char*>(matrix) + in_matrix, bytes);
                  });
}

void store_fragment(void* matrix, const void* elements, const MatrixLayout& layout, CallSite site) {
  for_each_access("store_matrix_sync", matrix, layout, site,
                  [&](std::size_t in_fragment, std::size_t in_matrix, std::size_t bytes) {
                    store(static_cast<char*>(matrix) + in_matrix,
                          static_cast<const char*>(elements) + in_fragment, bytes);
                  });
}

void load_four_blocks(std::uint32_t* pairs, const void* row, CallSite site) {
  using Row = std::array<std::uint32_t, 4>;
  Row mine;
  load(mine.data(), row, sizeof mine);
  std::array<Row, kLanes> rows;
  gather_whole_warp("ldmatrix", mine.data(), sizeof mine, rows.data(), site);
  const int lane = running_lane();
  for (int block = 0; block < 4; ++block) pairs[block] = rows[block * 8 + lane / 4][lane % 4];
}

}  // namespace sim
