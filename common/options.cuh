// The one option that lecture programs take: --size N.
#pragma once

#include <climits>
#include <cstring>

#include "workbook.cuh"

constexpr int kExitUsage = 64;

struct Sizes {
  int on_gpu;        // The default on a GPU: large enough to keep it busy.
  int on_simulator;  // The default on the simulator: done in a second or two.
  int largest = INT_MAX / 2;
};

// N from `PROGRAM --size N`, or the default for the machine. Anything else ends the program.
inline int size_option(int argc, char** argv, Sizes sizes) {
  // compute-sanitizer is slow too, so `workbook verify` asks for the small size when it uses that.
  const bool small = kOnSimulator || std::getenv("WORKBOOK_SMALL_SIZES") != nullptr;
  if (argc == 1) return small ? sizes.on_simulator : sizes.on_gpu;
  if (argc == 3 && std::strcmp(argv[1], "--size") == 0) {
    char* rest = nullptr;
    const long long size = std::strtoll(argv[2], &rest, 10);
    if (*rest == '\0' && size >= 1 && size <= sizes.largest) return static_cast<int>(size);
  }
  std::fprintf(stderr, "usage: %s [--size N], with N from 1 to %d\n", argv[0], sizes.largest);
  std::exit(kExitUsage);
}
