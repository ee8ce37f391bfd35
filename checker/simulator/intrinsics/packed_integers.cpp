#include <sim/integers.h>
#include <sim/packed_integers.h>

#include <algorithm>
#include <cstdlib>

namespace {

using Operation = int (*)(int a, int b, int low, int high);

unsigned for_each_element(int count, bool is_signed, Operation operation, unsigned x, unsigned y) {
  const int bits = 32 / count;
  const int mask = (1 << bits) - 1;
  const int high = is_signed ? mask / 2 : mask;
  const int low = high - mask;
  const auto element = [&](unsigned word, int shift) {
    const int value = static_cast<int>(word >> shift & mask);
    return value > high ? value - mask - 1 : value;
  };

  unsigned result = 0;
  for (int shift = 0; shift < 32; shift += bits) {
    const int value = operation(element(x, shift), element(y, shift), low, high);
    result |= static_cast<unsigned>(value & mask) << shift;
  }
  return result;
}

unsigned sum_of_halves(unsigned x) { return (x >> 16) + (x & 0xffff); }
unsigned sum_of_bytes(unsigned x) { return __dp4a(x, 0x01010101U, 0U); }

}  // namespace

#define SIM_OPERATION(result)                                                                     \
  [](int a, [[maybe_unused]] int b, [[maybe_unused]] int low, [[maybe_unused]] int high) -> int { \
    return result;                                                                                \
  }

#define SIM_BINARY(name, is_signed, result)                             \
  unsigned name##2(unsigned x, unsigned y) {                            \
    return for_each_element(2, is_signed, SIM_OPERATION(result), x, y); \
  }                                                                     \
  unsigned name##4(unsigned x, unsigned y) {                            \
    return for_each_element(4, is_signed, SIM_OPERATION(result), x, y); \
  }
#define SIM_UNARY(name, is_signed, result)                              \
  unsigned name##2(unsigned x) {                                        \
    return for_each_element(2, is_signed, SIM_OPERATION(result), x, 0); \
  }                                                                     \
  unsigned name##4(unsigned x) {                                        \
    return for_each_element(4, is_signed, SIM_OPERATION(result), x, 0); \
  }
SIM_FOR_EACH_PACKED_BINARY(SIM_BINARY)
SIM_FOR_EACH_PACKED_UNARY(SIM_UNARY)

unsigned __vsads2(unsigned x, unsigned y) { return sum_of_halves(__vabsdiffs2(x, y)); }
unsigned __vsads4(unsigned x, unsigned y) { return sum_of_bytes(__vabsdiffs4(x, y)); }
unsigned __vsadu2(unsigned x, unsigned y) { return sum_of_halves(__vabsdiffu2(x, y)); }
unsigned __vsadu4(unsigned x, unsigned y) { return sum_of_bytes(__vabsdiffu4(x, y)); }
