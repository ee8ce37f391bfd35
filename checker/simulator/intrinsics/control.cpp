#include <sim/control.h>
#include <sim/math.h>

#include <cstdio>
#include <cstdlib>
#include <ctime>

namespace {

[[noreturn]] void fail(const char* expression, const char* file, int line, const char* function) {
  if (sim::on_device()) sim::fail_assertion(expression, file, line, function);
  std::fprintf(stderr, "%s:%d: %s: Assertion `%s' failed.\n", file, line, function, expression);
  std::abort();
}

}  // namespace

long long clock64() {
  constexpr long long kTicksPerCall = 10000;
  static thread_local long long ticks = 0;
  return ticks += kTicksPerCall;
}

// In a kernel it counts cycles, as clock64 does. The host's is the C library's, written out again.
SIM_C_FUNCTION(clock_t clock()) {
  if (sim::on_device()) return clock64();
  timespec used{};
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
  return used.tv_sec * CLOCKS_PER_SEC + used.tv_nsec / (1'000'000'000 / CLOCKS_PER_SEC);
}

// The C library's assert ends in this function, and the linker finds ours first.
#ifdef __APPLE__
extern "C" void __assert_rtn(const char* function, const char* file, int line,
                             const char* expression) {
  fail(expression, file, line, function);
}
#else
extern "C" void __assert_fail(const char* expression, const char* file, unsigned line,
                              const char* function) noexcept {
  fail(expression, file, static_cast<int>(line), function);
}
#endif
