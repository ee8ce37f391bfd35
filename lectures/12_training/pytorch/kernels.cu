// All that nvcc compiles for the PyTorch operators: the exercises, and the table of their `solve`s.

#include "kernels.h"

#include "../exercise_kernels.cuh"

const Kernels kKernels = {
    saxpy_wide::solve,
    add_bias::solve,
    column_sums::solve,
    row_sums::solve,
    row_sums_backward::solve,
    sgemm_column::solve,
    matmul_backward::solve,
    softmax_online::solve,
    softmax_backward::solve,
    residual_rmsnorm_forward::solve,
    residual_rmsnorm_backward::solve,
};
