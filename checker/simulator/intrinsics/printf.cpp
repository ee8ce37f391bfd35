// Takes the place of the C library's printf, to hold a kernel's output back as a GPU does.

#include <sim/abi.h>

#include <cstdarg>
#include <cstdio>
#include <string>

// The hook at which a thread lets the other lanes of its warp catch up.
extern "C" void __sanitizer_cov_trace_pc();

namespace {

int count_arguments(const char* format) {
  int count = 0;
  for (const char* c = format; *c != '\0'; ++c) {
    if (*c != '%' || c[1] == '\0') continue;
    if (*++c != '%') ++count;
  }
  return count;
}

// In a kernel, printf returns how many arguments it took, not how many characters it wrote.
int print_on_device(const char* format, std::va_list arguments) {
  __sanitizer_cov_trace_pc();  // So that all lanes print this before any prints the next thing.
  std::va_list for_measuring;
  va_copy(for_measuring, arguments);
  const int length = std::vsnprintf(nullptr, 0, format, for_measuring);
  va_end(for_measuring);
  if (length < 0) return length;

  std::string text(length, '\0');
  std::vsnprintf(text.data(), text.size() + 1, format, arguments);
  sim::device_print(text.data(), text.size());
  return count_arguments(format);
}

}  // namespace

extern "C" int printf(const char* format, ...) {
  std::va_list arguments;
  va_start(arguments, format);
  const int result = sim::on_device() ? print_on_device(format, arguments)
                                      : std::vfprintf(stdout, format, arguments);
  va_end(arguments);
  return result;
}
