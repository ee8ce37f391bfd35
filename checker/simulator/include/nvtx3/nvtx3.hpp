// The commonest parts of NVTX's C++ interface. Like the C functions, they do nothing here.
#pragma once

#include <nvtx3/nvToolsExt.h>

namespace nvtx3 {

struct scoped_range {
  template <typename... Attributes>
  explicit scoped_range(const Attributes&...) {}
};

template <typename... Attributes>
void mark(const Attributes&...) {}

}  // namespace nvtx3

#define NVTX3_FUNC_RANGE() ((void)0)
