// A libFuzzer target for the rewriter. In a build made with clang:
//   cmake --build build --target rewrite_fuzz && mkdir -p build/corpus
//   build/rewrite_fuzz -max_total_time=60 build/corpus
//   checker/tests/simulator/toolchain/conformance

#include <cstdint>
#include <stdexcept>

#include "tests/simulator/source/invariants.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string broken = broken_invariant({reinterpret_cast<const char*>(data), size});
  if (!broken.empty()) throw std::logic_error(broken);
  return 0;
}
