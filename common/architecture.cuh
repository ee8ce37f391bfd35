// For programs that use instructions which not every card has.
#pragma once

#include "workbook.cuh"

inline int device_attribute(cudaDeviceAttr attribute) {
  int device = 0;
  int value = 0;
  CHECK_CUDA(cudaGetDevice(&device));
  CHECK_CUDA(cudaDeviceGetAttribute(&value, attribute, device));
  return value;
}

// The card's compute capability, written as nvcc writes it: 86 for sm_86.
inline int device_architecture() {
  return device_attribute(cudaDevAttrComputeCapabilityMajor) * 10 +
         device_attribute(cudaDevAttrComputeCapabilityMinor);
}

// Ends the program as unavailable on a card older than sm_`oldest`.
inline void require_architecture(int oldest) {
  if (device_architecture() >= oldest) return;
  std::fprintf(stderr, "UNAVAILABLE: this program needs sm_%d or later, and this card is sm_%d.\n",
               oldest, device_architecture());
  std::exit(kExitUnavailable);
}

// The instructions of sm_90a are Hopper's alone: later cards do not have them either.
inline void require_hopper() {
  if (device_architecture() == 90) return;
  std::fprintf(stderr,
               "UNAVAILABLE: this program needs sm_90a (Hopper, such as an H100), and this card is "
               "sm_%d.\n",
               device_architecture());
  std::exit(kExitUnavailable);
}
