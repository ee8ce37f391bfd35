// The atomic functions, for exactly the types that CUDA gives each of them.
#pragma once

#include <sim/abi.h>
#include <sim/bits.h>

// Each comes in three scopes: atomicAdd, atomicAdd_block and atomicAdd_system.
#define SIM_IN_EACH_SCOPE(DEFINE, name, ...) \
  DEFINE(name, kDevice, __VA_ARGS__)         \
  DEFINE(name##_block, kBlock, __VA_ARGS__)  \
  DEFINE(name##_system, kSystem, __VA_ARGS__)

#define SIM_ATOMIC(name, scope, op, T, type)                                                   \
  SIM_INLINE T name(T* address, T value) {                                                     \
    return sim::from_bits<T>(sim::atomic(sim::AtomicOp::op, sim::AtomicType::type,             \
                                         sim::FenceScope::scope, address, sim::to_bits(value), \
                                         0));                                                  \
  }

#define SIM_ATOMIC_CAS(name, scope, T, type)                                                   \
  SIM_INLINE T name(T* address, T compare, T value) {                                          \
    return sim::from_bits<T>(sim::atomic(sim::AtomicOp::kCas, sim::AtomicType::type,           \
                                         sim::FenceScope::scope, address, sim::to_bits(value), \
                                         sim::to_bits(compare)));                              \
  }

#define SIM_ATOMICS(name, op, T, type) SIM_IN_EACH_SCOPE(SIM_ATOMIC, name, op, T, type)

#define SIM_INTEGER_ATOMICS(T, type)      \
  SIM_ATOMICS(atomicAdd, kAdd, T, type)   \
  SIM_ATOMICS(atomicExch, kExch, T, type) \
  SIM_ORDER_AND_BIT_ATOMICS(T, type)      \
  SIM_IN_EACH_SCOPE(SIM_ATOMIC_CAS, atomicCAS, T, type)

#define SIM_ORDER_AND_BIT_ATOMICS(T, type) \
  SIM_ATOMICS(atomicMin, kMin, T, type)    \
  SIM_ATOMICS(atomicMax, kMax, T, type)    \
  SIM_ATOMICS(atomicAnd, kAnd, T, type)    \
  SIM_ATOMICS(atomicOr, kOr, T, type)      \
  SIM_ATOMICS(atomicXor, kXor, T, type)

// clang-format off
SIM_INTEGER_ATOMICS(int, kInt32)
SIM_INTEGER_ATOMICS(unsigned, kUint32)
SIM_INTEGER_ATOMICS(unsigned long long, kUint64)
SIM_ORDER_AND_BIT_ATOMICS(long long, kInt64)
SIM_ATOMICS(atomicSub, kSub, int, kInt32)
SIM_ATOMICS(atomicSub, kSub, unsigned, kUint32)
SIM_ATOMICS(atomicInc, kInc, unsigned, kUint32)
SIM_ATOMICS(atomicDec, kDec, unsigned, kUint32)
SIM_ATOMICS(atomicAdd, kAdd, float, kFloat)
SIM_ATOMICS(atomicAdd, kAdd, double, kDouble)
SIM_ATOMICS(atomicExch, kExch, float, kFloat)
SIM_ATOMIC_CAS(atomicCAS, kDevice, unsigned short, kUint16)
// clang-format on

// On a GPU too, only each element of a vector is atomic.
SIM_INLINE float2 atomicAdd(float2* address, float2 value) {
  return {atomicAdd(&address->x, value.x), atomicAdd(&address->y, value.y)};
}
SIM_INLINE float4 atomicAdd(float4* address, float4 value) {
  return {atomicAdd(&address->x, value.x), atomicAdd(&address->y, value.y),
          atomicAdd(&address->z, value.z), atomicAdd(&address->w, value.w)};
}

#undef SIM_IN_EACH_SCOPE
#undef SIM_ATOMIC
#undef SIM_ATOMIC_CAS
#undef SIM_ATOMICS
#undef SIM_INTEGER_ATOMICS
#undef SIM_ORDER_AND_BIT_ATOMICS
