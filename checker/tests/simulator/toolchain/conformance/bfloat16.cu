#include <cuda_bf16.h>

using One = __nv_bfloat16;
using Pair = __nv_bfloat162;

#define TO(type, mode) __##type##2bfloat16##mode
#define FROM(type) __bfloat162##type
#define FROM_BITS __ushort_as_bfloat16

#include "float16.cuh"
