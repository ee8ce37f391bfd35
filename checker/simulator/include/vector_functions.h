// make_float4 and its kin.
#pragma once

#include <sim/qualifiers.h>
#include <vector_types.h>

#define SIM_VECTOR_MAKERS(name, T)                                       \
  SIM_INLINE name##1 make_##name##1(T x) { return {x}; }                 \
  SIM_INLINE name##2 make_##name##2(T x, T y) { return {x, y}; }         \
  SIM_INLINE name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; } \
  SIM_INLINE name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }

SIM_FOR_EACH_VECTOR_FAMILY(SIM_VECTOR_MAKERS)
#undef SIM_VECTOR_MAKERS
