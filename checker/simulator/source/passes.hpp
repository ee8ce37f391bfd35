// The steps of the rewriter. Each reads one piece of code and notes its edits. What they write is
// defined in launch.h, launch_calls.h and variables.h, in include/sim.
#pragma once

#include "simulator/source/edits.hpp"
#include "simulator/source/outline.hpp"
#include "simulator/source/refusals.hpp"
#include "simulator/source/tokens.hpp"

namespace sim {

// k<<<grid, block>>>(x)  becomes  SIM_KERNEL(k).configure(grid, block)(x)
void rewrite_launches(const Code& code, Edits& edits);

// (void*)k  becomes  ::sim::KernelCast()->*k, which remembers how to launch the kernel.
void rewrite_kernel_casts(const Code& code, const FunctionIndex& functions, Edits& edits);

// A kernel's body starts by telling the engine its name and those of its pointer parameters.
void rewrite_kernel_entries(const Code& code, const Outline& outline, Edits& edits);

// __shared__ float a[8];  becomes  struct SIM_LAYOUT(a) { float a[8]; }; SIM_SHARED(, a, a);
void rewrite_shared_variables(const Code& code, const Outline& outline, Edits& edits);

// __device__ int n = 1;  becomes  int SIM_INITIAL(n) = 1; SIM_DEVICE_VARIABLE(, kDevice, n);
void rewrite_device_variables(const Code& code, const Outline& outline, Edits& edits);

// Takes out the keywords that no macro can stand for, and marks inline PTX.
void rewrite_keywords(const Code& code, Edits& edits);

}  // namespace sim
