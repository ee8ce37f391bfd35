// Models are stored in bf16 and computed in float. These move 8 values at a time between the two,
// since 8 bf16 fill the 16 bytes that one instruction can load. Lecture 11 uses them throughout.
#pragma once

#include <cuda_bf16.h>
#include <cuda_runtime.h>

using bf16 = __nv_bfloat16;

// Eight bf16 as they lie in memory, in four registers.
using Pack = uint4;
constexpr int kPackSize = 8;

// The same eight, ready for arithmetic.
struct alignas(16) Float8 {
  float values[kPackSize];

  __device__ float& operator[](int i) { return values[i]; }
  __device__ float operator[](int i) const { return values[i]; }
};

// A bf16 is the upper half of a float, so widening one takes only a shift or a mask.
__device__ inline Float8 unpack(Pack packed) {
  constexpr unsigned kUpper = 0xffff0000;
  return {{__uint_as_float(packed.x << 16), __uint_as_float(packed.x & kUpper),
           __uint_as_float(packed.y << 16), __uint_as_float(packed.y & kUpper),
           __uint_as_float(packed.z << 16), __uint_as_float(packed.z & kUpper),
           __uint_as_float(packed.w << 16), __uint_as_float(packed.w & kUpper)}};
}

// Narrowing rounds to the nearest, two values in one instruction.
__device__ inline Pack pack(const Float8& floats) {
  unsigned words[kPackSize / 2];
  for (int i = 0; i < kPackSize / 2; ++i) {
    const __nv_bfloat162 pair = __floats2bfloat162_rn(floats[2 * i], floats[2 * i + 1]);
    words[i] = reinterpret_cast<const unsigned&>(pair);
  }
  return {words[0], words[1], words[2], words[3]};
}

// Each of these is one access, to an address that must be a multiple of 16 bytes.
__device__ inline Pack load_pack(const bf16* from) { return *reinterpret_cast<const Pack*>(from); }
__device__ inline Float8 load8(const bf16* from) { return unpack(load_pack(from)); }
__device__ inline void store8(bf16* to, const Float8& floats) {
  *reinterpret_cast<Pack*>(to) = pack(floats);
}
