// The exercises that make up a model, each in a namespace of its own, since all define solve().
// Their headers come first, so that those stay outside the namespaces.
#pragma once

#include <algorithm>
#include <cfloat>
#include <climits>
#include <cstdint>

#include "bf16.cuh"
#include "cluster_launch.cuh"
#include "dependent_launch.cuh"
#include "reductions.cuh"
#include "row_groups.cuh"
#include "row_sum.cuh"
#include "shape_rules.cuh"

// NOLINTBEGIN(bugprone-suspicious-include)
namespace residual_rmsnorm {
#include "11_transformer_kernels/residual_rmsnorm.cu"
}
namespace rope {
#include "11_transformer_kernels/rope.cu"
}
namespace swiglu {
#include "11_transformer_kernels/swiglu.cu"
}
namespace gemv {
#include "11_transformer_kernels/gemv.cu"
}
namespace embedding {
#include "13_language_model/embedding.cu"
}
namespace kv_append {
#include "13_language_model/kv_append.cu"
}
namespace head_rmsnorm {
#include "13_language_model/head_rmsnorm.cu"
}
namespace attention_decode {
#include "13_language_model/attention_decode.cu"
}
namespace top_k_sample {
#include "13_language_model/top_k_sample.cu"
}
namespace gemv_int8 {
#include "13_language_model/gemv_int8.cu"
}
// NOLINTEND(bugprone-suspicious-include)
