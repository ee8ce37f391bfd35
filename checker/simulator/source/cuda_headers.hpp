#pragma once

#include <string_view>

namespace sim {

// Whether the CUDA Toolkit, or a library that needs a GPU, has a header of this name.
bool is_cuda_header(std::string_view name);

// For a header that has no stand-in of its own name, another that holds all it does. Or else null.
const char* stand_in_for(std::string_view name);

}  // namespace sim
