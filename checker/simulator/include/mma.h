// Stands in for CUDA's wmma interface, with operands of half, bfloat16 or tf32.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <sim/matrix.h>

#include <type_traits>
#include <utility>

namespace nvcuda::wmma {

struct row_major;
struct col_major;
struct matrix_a;
struct matrix_b;
struct accumulator;
enum layout_t { mem_row_major, mem_col_major };

namespace precision {
struct tf32;
}

template <typename Use, int M, int N, int K, typename T, typename Layout = void>
struct fragment {
  static constexpr bool kTf32 = std::is_same_v<T, precision::tf32>;
  static_assert(kTf32 || std::is_same_v<T, float> || std::is_same_v<T, __half> ||
                    std::is_same_v<T, __nv_bfloat16>,
                "unsupported: wmma on integers or doubles");
  static_assert((M == 16 && N == 16 && (K == 8 || K == 16)) ||
                    (K == 16 && ((M == 32 && N == 8) || (M == 8 && N == 32))),
                "a wmma shape is 16x16x16, 32x8x16 or 8x32x16, or 16x16x8 for tf32");
  static_assert(std::is_same_v<Use, accumulator> ||
                    (kTf32 == (K == 8) && !std::is_same_v<T, float>),
                "an operand is half or bfloat16 with K = 16, or precision::tf32 with K = 8");

  // B is held transposed, as the hardware holds it.
  static constexpr int kRows = std::is_same_v<Use, matrix_b> ? N : M;
  static constexpr int kCols = std::is_same_v<Use, accumulator> ? N : K;

  using element_type = T;
  using storage_element_type = std::conditional_t<kTf32, float, T>;
  static constexpr int num_elements = kRows * kCols / 32;
  static constexpr int num_storage_elements = num_elements;
  alignas(16) storage_element_type x[num_elements];
};

// tf32 is a float without the last 13 bits. The tensor cores ignore them; this rounds them away.
SIM_INLINE float __float_to_tf32(float value) {
  return sim::bit_cast<float>((sim::bit_cast<unsigned>(value) + 0x1000) & ~0x1fffU);
}

// Packs stand in for loops here, since a loop would be counted as the program's own branch.
namespace detail {

template <typename Fragment>
using Indices = std::make_index_sequence<Fragment::num_elements>;

template <int kCount>
struct Floats {
  float x[kCount];
};

template <typename Fragment, std::size_t... I>
SIM_INLINE Floats<sizeof...(I)> widen(const Fragment& f, std::index_sequence<I...>) {
  if constexpr (Fragment::kTf32) {
    return {{sim::bit_cast<float>(sim::bit_cast<unsigned>(f.x[I]) & ~0x1fffU)...}};
  } else {
    return {{static_cast<float>(f.x[I])...}};
  }
}

template <typename Fragment, std::size_t... I>
SIM_INLINE void narrow(Fragment& f, const float* values, std::index_sequence<I...>) {
  ((f.x[I] = static_cast<typename Fragment::storage_element_type>(values[I])), ...);
}

template <typename Fragment, typename T, std::size_t... I>
SIM_INLINE void fill(Fragment& f, T value, std::index_sequence<I...>) {
  ((f.x[I] = value), ...);
}

template <typename Fragment>
SIM_INLINE sim::MatrixLayout layout_of(const Fragment& f, unsigned ldm, bool by_columns) {
  return {Fragment::kRows, Fragment::kCols, sizeof f.x[0], ldm, by_columns};
}

}  // namespace detail

template <typename Fragment>
SIM_INLINE void fill_fragment(Fragment& f, const typename Fragment::storage_element_type& value) {
  detail::fill(f, value, detail::Indices<Fragment>());
}

template <typename Use, int M, int N, int K, typename T, typename Layout>
SIM_INLINE void load_matrix_sync(
    fragment<Use, M, N, K, T, Layout>& f,
    const typename fragment<Use, M, N, K, T, Layout>::storage_element_type* matrix, unsigned ldm,
    sim::CallSite site = sim::CallSite::here()) {
  static_assert(!std::is_void_v<Layout>, "an accumulator is loaded with a layout_t");
  constexpr bool kByColumns = std::is_same_v<Layout, col_major> != std::is_same_v<Use, matrix_b>;
  sim::load_fragment(f.x, matrix, detail::layout_of(f, ldm, kByColumns), site);
}

template <int M, int N, int K, typename T>
SIM_INLINE void load_matrix_sync(fragment<accumulator, M, N, K, T>& f, const T* matrix,
                                 unsigned ldm, layout_t layout,
                                 sim::CallSite site = sim::CallSite::here()) {
  sim::load_fragment(f.x, matrix, detail::layout_of(f, ldm, layout == mem_col_major), site);
}

template <int M, int N, int K, typename T>
SIM_INLINE void store_matrix_sync(T* matrix, const fragment<accumulator, M, N, K, T>& f,
                                  unsigned ldm, layout_t layout,
                                  sim::CallSite site = sim::CallSite::here()) {
  sim::store_fragment(matrix, f.x, detail::layout_of(f, ldm, layout == mem_col_major), site);
}

// d = a b + c
template <int M, int N, int K, typename D, typename T, typename LayoutA, typename LayoutB,
          typename C>
SIM_INLINE void mma_sync(fragment<accumulator, M, N, K, D>& d,
                         const fragment<matrix_a, M, N, K, T, LayoutA>& a,
                         const fragment<matrix_b, M, N, K, T, LayoutB>& b,
                         const fragment<accumulator, M, N, K, C>& c,
                         sim::CallSite site = sim::CallSite::here()) {
  const auto wide_a = detail::widen(a, std::make_index_sequence<M * K / 32>());
  const auto wide_b = detail::widen(b, std::make_index_sequence<N * K / 32>());
  auto sums = detail::widen(c, std::make_index_sequence<M * N / 32>());
  sim::warp_multiply("mma_sync", {M, N, K}, wide_a.x, wide_b.x, sums.x, site);
  detail::narrow(d, sums.x, std::make_index_sequence<M * N / 32>());
}

}  // namespace nvcuda::wmma
