#pragma once

#include <string_view>

namespace sim {

// Whether the CUDA Toolkit, or a library that needs a GPU, has a header of this name.
bool is_cuda_header(std::string_view name);

}  // namespace sim
