// Accesses by a kernel that are nowhere near a buffer: to constants, which is fine, or through a
// host pointer, a null pointer or a wild index.
#pragma once

#include "simulator/runtime/engine/requests.hpp"

namespace sim::stray_pointers {

// Returns if the access is harmless. Otherwise reports it and stops the kernel.
void judge(const Thread& thread, const Access& access);

// In host code the name of a __device__ variable is not the address of its storage.
void report_variable_as_argument(const Buffer& variable, const PointerParameter& parameter);

}  // namespace sim::stray_pointers
