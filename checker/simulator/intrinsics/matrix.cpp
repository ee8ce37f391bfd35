#include <sim/abi.h>
#include <sim/matrix.h>

#include <algorithm>
#include <array>
#include <bit>
#include <climits>
#include <cmath>

namespace sim {
namespace {

constexpr int kLanes = 32;
constexpr unsigned kWholeWarp = 0xffffffff;
constexpr int kMostPerLane = 20;  // Of both operands together: 32 x 16 and 8 x 16.

struct Position {
  int row;
  int col;
};

// How many neighbours in a row one lane has.
int run_of(int cols) { return cols == 4 ? 1 : 2; }

// The place of a lane's i-th element in a matrix of this size.
Position position_of(int lane, int i, int rows, int cols) {
  const int run = run_of(cols);
  const int block = i / run;
  const int blocks_down = rows / 8;
  return {block % blocks_down * 8 + lane / 4, block / blocks_down * 8 + lane % 4 * run + i % run};
}

// The other way round: finds an element among those of all lanes, which lie `stride` apart.
int index_of(Position at, int stride, int rows, int cols) {
  if (run_of(cols) == 1) return (at.row * 4 + at.col) * stride;
  const int lane = at.row % 8 * 4 + at.col % 8 / 2;
  const int block = at.col / 8 * (rows / 8) + at.row / 8;
  return lane * stride + block * 2 + at.col % 2;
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
  const std::size_t line_bytes = bytes * (layout.by_columns ? layout.rows : layout.cols);
  require(reinterpret_cast<std::uintptr_t>(matrix) % std::min<std::size_t>(line_bytes, 32) == 0,
          line_bytes >= 32 ? "the tile starts on a multiple of 32 bytes"
                           : "the tile starts on a multiple of its own width",
          operation, site);
  require(layout.line_stride * bytes % 16 == 0, "the leading dimension is a multiple of 16 bytes",
          operation, site);
  std::array<const void*, kLanes> matrices{};
  gather_whole_warp(operation, static_cast<const void*>(&matrix), sizeof matrix,
                    static_cast<void*>(matrices.data()), site);
  require(std::count(matrices.begin(), matrices.end(), matrix) == kLanes,
          "all lanes pass the same pointer", operation, site);

  const int together =
      layout.by_columns ? 1 : run_of(layout.cols);  // Neighbours in a row move as one.
  for (int i = 0; i < layout.rows * layout.cols / kLanes; i += together) {
    const auto [row, col] = position_of(running_lane(), i, layout.rows, layout.cols);
    const std::size_t index =
        layout.by_columns ? col * layout.line_stride + row : row * layout.line_stride + col;
    move(i * bytes, index * bytes, together * bytes);
  }
}

// Each sum is kept as a Wide while add(sum, x, y) is given the operands of each of its terms.
template <typename Wide, typename T, typename Add, typename Narrow>
void multiply_as(const char* operation, ProductShape shape, const T* a, const T* b, T* sums,
                 CallSite site, Add add, Narrow narrow) {
  const auto [m, n, depth] = shape;
  const int a_count = m * depth / kLanes;
  const int b_count = n * depth / kLanes;
  const int stride = a_count + b_count;
  std::array<T, kMostPerLane> mine;
  std::copy_n(b, b_count, std::copy_n(a, a_count, mine.begin()));
  std::array<T, std::size_t{kMostPerLane} * kLanes> all;
  gather_whole_warp(operation, mine.data(), stride * sizeof(T), all.data(), site);

  for (int i = 0; i < m * n / kLanes; ++i) {
    const auto [row, col] = position_of(running_lane(), i, m, n);
    Wide sum = sums[i];
    for (int k = 0; k < depth; ++k) {
      sum = add(sum, all[index_of({row, k}, stride, m, depth)],
                all[a_count + index_of({col, k}, stride, n, depth)]);
    }
    sums[i] = narrow(sum);
  }
}

int term_of(Terms terms, int x, int y) {
  if (terms == Terms::kProducts) return x * y;
  if (terms == Terms::kDifferentBits) return std::popcount(static_cast<unsigned>(x ^ y));
  if (terms == Terms::kCommonBits) return std::popcount(static_cast<unsigned>(x & y));
  const int sign = terms == Terms::kSignedNibbles ? 8 : 0;
  const auto nibble = [sign](int word, int shift) { return ((word >> shift & 15) ^ sign) - sign; };
  int sum = 0;
  for (int shift = 0; shift < 32; shift += 4) sum += nibble(x, shift) * nibble(y, shift);
  return sum;
}

}  // namespace

// The hardware, too, rounds only once for the whole instruction.
void warp_multiply(const char* operation, ProductShape shape, const float* a, const float* b,
                   float* sums, CallSite site) {
  multiply_as<double>(
      operation, shape, a, b, sums, site,
      [](double sum, double x, double y) { return sum + x * y; },
      [](double sum) { return static_cast<float>(sum); });
}

void warp_multiply(const char* operation, ProductShape shape, const double* a, const double* b,
                   double* sums, CallSite site) {
  multiply_as<double>(
      operation, shape, a, b, sums, site,
      [](double sum, double x, double y) { return std::fma(x, y, sum); },
      [](double sum) { return sum; });
}

void warp_multiply(const char* operation, ProductShape shape, const int* a, const int* b, int* sums,
                   CallSite site, Terms terms, bool saturate) {
  multiply_as<std::int64_t>(
      operation, shape, a, b, sums, site,
      [=](std::int64_t sum, int x, int y) { return sum + term_of(terms, x, y); },
      [=](std::int64_t sum) {
        return static_cast<int>(saturate ? std::clamp<std::int64_t>(sum, INT_MIN, INT_MAX) : sum);
      });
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
