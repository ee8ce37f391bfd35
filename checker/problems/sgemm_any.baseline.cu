#include <cublas_v2.h>  // Named here, so that the library is linked.

#include "problems/sgemm.baseline.cu"  // NOLINT(bugprone-suspicious-include)
