// Stands in for the CUDA runtime's header. As with nvcc, every file includes it unasked.
#pragma once

#define WORKBOOK_SIMULATOR 1

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <cassert>
#include <climits>
#include <cstdio>
#include <cstring>
#include <new>
#include <utility>

#include <cuda_runtime_api.h>
#include <sim/api_overloads.h>
#include <sim/atomics.h>
#include <sim/block.h>
#include <sim/cache_hints.h>
#include <sim/control.h>
#include <sim/integers.h>
#include <sim/launch.h>
#include <sim/launch_calls.h>
#include <sim/math.h>
#include <sim/packed_integers.h>
#include <sim/qualifiers.h>
#include <sim/rounding.h>
#include <sim/variables.h>
#include <sim/warp.h>
#include <vector_functions.h>
