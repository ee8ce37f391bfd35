// CUDA's vector types, with the sizes and alignments that they have on a GPU.
#pragma once

#include <cstddef>

// A vector of two or four is aligned to its size, up to 16 bytes, so that one access moves it.
#define SIM_VECTOR_TYPES(name, T)                              \
  struct name##1 {                                             \
    T x;                                                       \
  };                                                           \
  struct alignas(2 * sizeof(T)) name##2 {                      \
    T x, y;                                                    \
  };                                                           \
  struct name##3 {                                             \
    T x, y, z;                                                 \
  };                                                           \
  struct alignas(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 { \
    T x, y, z, w;                                              \
  };

#define SIM_FOR_EACH_VECTOR_FAMILY(X) \
  X(char, signed char)                \
  X(uchar, unsigned char)             \
  X(short, short)                     \
  X(ushort, unsigned short)           \
  X(int, int)                         \
  X(uint, unsigned)                   \
  X(long, long)                       \
  X(ulong, unsigned long)             \
  X(longlong, long long)              \
  X(ulonglong, unsigned long long)    \
  X(float, float)                     \
  X(double, double)

SIM_FOR_EACH_VECTOR_FAMILY(SIM_VECTOR_TYPES)
#undef SIM_VECTOR_TYPES

struct dim3 {
  unsigned x, y, z;

  constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
  constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
  constexpr operator uint3() const { return {x, y, z}; }
};
