#include "simulator/source/cuda_headers.hpp"

#include <algorithm>
#include <array>

namespace sim {
namespace {

// Folders, and libraries with many headers.
constexpr std::array kPrefixes = {"ATen/",      "c10/",     "cccl/",   "cooperative_groups/",
                                  "crt/",       "cub/",     "cuda/",   "cudnn",
                                  "cufft",      "cupti",    "curand",  "cusolver",
                                  "cute/",      "cutlass/", "npp",     "nv/",
                                  "nvToolsExt", "nvtx3/",   "thrust/", "torch/"};

// These are spelt out, so that a slip such as cuda_runtim.h stays a compile error.
constexpr std::array kNames = {"channel_descriptor.h",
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
                               "device_functions.h",
                               "library_types.h",
                               "math_constants.h",
                               "mma.h",
                               "nccl.h",
                               "nvJitLink.h",
                               "nvfunctional",
                               "nvjpeg.h",
                               "nvml.h",
                               "nvblas.h",
                               "nvvm.h",
                               "cuda_vdpau_interop.h",
                               "cudaEGL.h",
                               "cudaVDPAU.h",
                               "cuda_d3d11_interop.h",
                               "cuda_fp16.hpp",
                               "cuda_bf16.hpp",
                               "optix.h",
                               "nvrtc.h",
                               "nvshmem.h",
                               "surface_functions.h",
                               "surface_types.h",
                               "texture_fetch_functions.h",
                               "texture_indirect_functions.h",
                               "texture_types.h"};

// The toolkit's cuda_runtime.h is made of these, and people include them to please an editor.
constexpr std::array kPartsOfRuntime = {"builtin_types.h",
                                        "common_functions.h",
                                        "cuda_device_runtime_api.h",
                                        "device_atomic_functions.h",
                                        "device_double_functions.h",
                                        "device_types.h",
                                        "driver_functions.h",
                                        "host_config.h",
                                        "host_defines.h",
                                        "math_functions.h"};

}  // namespace

const char* stand_in_for(std::string_view name) {
  if (name == "nvToolsExtCudaRt.h") return "nvtx3/nvToolsExtCudaRt.h";
  const bool is_part =
      std::find(kPartsOfRuntime.begin(), kPartsOfRuntime.end(), name) != kPartsOfRuntime.end();
  const bool is_for_one_generation =
      name.starts_with("sm_") &&
      (name.ends_with("_intrinsics.h") || name.ends_with("_atomic_functions.h"));
  return is_part || is_for_one_generation ? "cuda_runtime.h" : nullptr;
}

bool is_cuda_header(std::string_view name) {
  return std::find(kNames.begin(), kNames.end(), name) != kNames.end() ||
         std::any_of(kPrefixes.begin(), kPrefixes.end(),
                     [&](const char* prefix) { return name.starts_with(prefix); });
}

}  // namespace sim
