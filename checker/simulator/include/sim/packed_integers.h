// The intrinsics that work on each half (2) or each byte (4) of a word, such as __vaddus4.
#pragma once

// Passes each name, whether its elements are signed, and its result for the elements a and b, of
// which `low` and `high` are the limits.
#define SIM_FOR_EACH_PACKED_BINARY(X)                  \
  X(__vadd, false, a + b)                              \
  X(__vsub, false, a - b)                              \
  X(__vavgs, true, (a + b + (a + b < 0 ? -1 : 1)) / 2) \
  X(__vavgu, false, (a + b + 1) / 2)                   \
  X(__vhaddu, false, (a + b) / 2)                      \
  X(__vcmpeq, false, -(a == b))                        \
  X(__vcmpne, false, -(a != b))                        \
  X(__vseteq, false, a == b)                           \
  X(__vsetne, false, a != b)                           \
  SIM_PACKED_OF_EITHER_SIGN(X, s, true)                \
  SIM_PACKED_OF_EITHER_SIGN(X, u, false)

#define SIM_PACKED_OF_EITHER_SIGN(X, sign, is_signed)         \
  X(__vadd##sign##s, is_signed, std::clamp(a + b, low, high)) \
  X(__vsub##sign##s, is_signed, std::clamp(a - b, low, high)) \
  X(__vabsdiff##sign, is_signed, std::abs(a - b))             \
  X(__vmin##sign, is_signed, std::min(a, b))                  \
  X(__vmax##sign, is_signed, std::max(a, b))                  \
  X(__vcmplt##sign, is_signed, -(a < b))                      \
  X(__vcmple##sign, is_signed, -(a <= b))                     \
  X(__vcmpgt##sign, is_signed, -(a > b))                      \
  X(__vcmpge##sign, is_signed, -(a >= b))                     \
  X(__vsetlt##sign, is_signed, a < b)                         \
  X(__vsetle##sign, is_signed, a <= b)                        \
  X(__vsetgt##sign, is_signed, a > b)                         \
  X(__vsetge##sign, is_signed, a >= b)

#define SIM_FOR_EACH_PACKED_UNARY(X)             \
  X(__vabs, true, std::abs(a))                   \
  X(__vabsss, true, std::min(std::abs(a), high)) \
  X(__vneg, true, -a)                            \
  X(__vnegss, true, std::min(-a, high))

#define SIM_BINARY(name, is_signed, result) \
  unsigned name##2(unsigned x, unsigned y); \
  unsigned name##4(unsigned x, unsigned y);
#define SIM_UNARY(name, is_signed, result) \
  unsigned name##2(unsigned x);            \
  unsigned name##4(unsigned x);
SIM_FOR_EACH_PACKED_BINARY(SIM_BINARY)
SIM_FOR_EACH_PACKED_UNARY(SIM_UNARY)
#undef SIM_BINARY
#undef SIM_UNARY

// The sum of the elements' absolute differences.
unsigned __vsads2(unsigned x, unsigned y);
unsigned __vsads4(unsigned x, unsigned y);
unsigned __vsadu2(unsigned x, unsigned y);
unsigned __vsadu4(unsigned x, unsigned y);
