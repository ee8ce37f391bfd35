// The exercises that this lecture calls. Each file has a `solve`, so each gets a namespace.
//
// With -I solutions, these names are the solutions. `./workbook run --mine` puts another folder in
// that place, with your own files wherever they pass.
#pragma once

// What the files include comes first, so that it stays outside the namespaces.
#include <cfloat>
#include <cmath>

#include "matmul.cuh"
#include "reductions.cuh"
#include "workbook.cuh"

// NOLINTBEGIN(bugprone-suspicious-include)
namespace add_bias {
#include "04_coalescing/add_bias.cu"
}
namespace column_sums {
#include "04_coalescing/column_sums.cu"
}
namespace saxpy_wide {
#include "04_coalescing/saxpy_wide.cu"
}
namespace row_sums {
#include "06_reductions/row_sums.cu"
}
namespace sgemm_column {
#include "10_fast_matmul/sgemm_column.cu"
}
namespace softmax_online {
#include "11_transformer_kernels/softmax_online.cu"
}
namespace row_sums_backward {
#include "12_training/row_sums_backward.cu"
}
namespace matmul_backward {
#include "12_training/matmul_backward.cu"
}
namespace softmax_backward {
#include "12_training/softmax_backward.cu"
}
namespace residual_rmsnorm_forward {
#include "12_training/residual_rmsnorm_forward.cu"
}
namespace residual_rmsnorm_backward {
#include "12_training/residual_rmsnorm_backward.cu"
}
namespace cross_entropy {
#include "12_training/cross_entropy.cu"
}
namespace adamw {
#include "12_training/adamw.cu"
}
// NOLINTEND(bugprone-suspicious-include)
