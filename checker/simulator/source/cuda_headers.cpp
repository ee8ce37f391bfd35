#include "simulator/source/cuda_headers.hpp"

#include <algorithm>
#include <array>

namespace sim {
namespace {

// Folders, and libraries with many headers.
constexpr std::array kPrefixes = {"ATen/",      "c10/",     "cccl/",  "cooperative_groups/",
                                  "crt/",       "cub/",     "cuda/",  "cudnn",
                                  "cufft",      "cupti",    "curand", "cusolver",
                                  "cute/",      "cutlass/", "npp",    "nv/",
                                  "nvToolsExt", "nvtx3/",   "sm_",    "thrust/",
                                  "torch/"};

// These are spelt out, so that a slip such as cuda_runtim.h stays a compile error.
constexpr std::array kNames = {"builtin_types.h",
                               "channel_descriptor.h",
                               "common_functions.h",
                               "cooperative_groups.h",
                               "cuComplex.h",
                               "cublas.h",
                               "cublasLt.h",
                               "cublasXt.h",
                               "cublas_api.h",
                               "cublas_v2.h",
                               "cudaGL.h",
                               "cudaProfiler.h",
                               "cudaTypedefs.h",
                               "cuda_awbarrier.h",
                               "cuda_awbarrier_primitives.h",
                               "cuda_bf16.h",
                               "cuda_device_runtime_api.h",
                               "cuda_egl_interop.h",
                               "cuda_fp16.h",
                               "cuda_fp4.h",
                               "cuda_fp6.h",
                               "cuda_fp8.h",
                               "cuda_gl_interop.h",
                               "cuda_occupancy.h",
                               "cuda_pipeline.h",
                               "cuda_pipeline_primitives.h",
                               "cuda_profiler_api.h",
                               "cuda_surface_types.h",
                               "cuda_texture_types.h",
                               "cufile.h",
                               "cusparse.h",
                               "cusparse_v2.h",
                               "cutensor.h",
                               "device_atomic_functions.h",
                               "device_functions.h",
                               "device_types.h",
                               "driver_functions.h",
                               "host_defines.h",
                               "library_types.h",
                               "math_constants.h",
                               "math_functions.h",
                               "mma.h",
                               "nccl.h",
                               "nvJitLink.h",
                               "nvfunctional",
                               "nvjpeg.h",
                               "nvml.h",
                               "nvrtc.h",
                               "nvshmem.h",
                               "surface_functions.h",
                               "surface_types.h",
                               "texture_fetch_functions.h",
                               "texture_indirect_functions.h",
                               "texture_types.h"};

}  // namespace

bool is_cuda_header(std::string_view name) {
  return std::find(kNames.begin(), kNames.end(), name) != kNames.end() ||
         std::any_of(kPrefixes.begin(), kPrefixes.end(),
                     [&](const char* prefix) { return name.starts_with(prefix); });
}

}  // namespace sim
