// A fast kernel has rules about shapes. It refuses any other, rather than give a wrong answer.
#pragma once

#include "workbook.cuh"

inline void require_multiple(const char* name, int size, int factor) {
  if (size > 0 && size % factor == 0) return;
  std::fprintf(stderr, "This kernel needs %s to be a positive multiple of %d, but it is %d.\n",
               name, factor, size);
  std::exit(kExitFailed);
}

inline void require_at_most(const char* name, int size, int limit) {
  if (size <= limit) return;
  std::fprintf(stderr, "This kernel needs %s to be at most %d, but it is %d.\n", name, limit, size);
  std::exit(kExitFailed);
}
