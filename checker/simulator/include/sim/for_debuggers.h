// Compiled on its own into a program that is to be debugged. It must not see abi.h.

#include <vector_types.h>

#define SIM_QUOTED(prefix) #prefix
#define SIM_SYMBOL(prefix, name) SIM_QUOTED(prefix) #name

// lldb learns a variable's type only from a definition, and the runtime's come without types.
#define SIM_SHOW(Type, name)                                           \
  extern Type sim_##name asm(SIM_SYMBOL(__USER_LABEL_PREFIX__, name)); \
  [[gnu::used]] static const Type& name = sim_##name

SIM_SHOW(uint3, threadIdx);
SIM_SHOW(uint3, blockIdx);
SIM_SHOW(dim3, blockDim);
SIM_SHOW(dim3, gridDim);

// A call lets gdb know of the function before the runtime is loaded.
extern "C" void sim_stop_at_fault();
[[gnu::used]] static void sim_mention_the_stop() { sim_stop_at_fault(); }
