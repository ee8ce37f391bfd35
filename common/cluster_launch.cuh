// Launches a kernel in clusters whose size is chosen at run time. With __cluster_dims__, the size
// is fixed when the kernel is compiled.
#pragma once

#include "workbook.cuh"

// The most blocks of `threads` that a cluster of this kernel can have. It is 1 before sm_90. From
// then on it is at least 8, and an H100 allows 16 to a kernel that asks.
template <typename Kernel>
int largest_cluster(Kernel kernel, int threads) {
  int blocks = 1;
  // Host code never sees __CUDA_ARCH__, so it asks what the kernel was compiled for.
  cudaFuncAttributes attributes;
  CHECK_CUDA(cudaFuncGetAttributes(&attributes, kernel));
  if (attributes.ptxVersion < 90) return 1;
  CHECK_CUDA(cudaFuncSetAttribute(kernel, cudaFuncAttributeNonPortableClusterSizeAllowed, 1));
  const cudaLaunchConfig_t config{dim3(1), dim3(threads)};
  CHECK_CUDA(cudaOccupancyMaxPotentialClusterSize(&blocks, kernel, &config));
  return blocks;
}

// As kernel<<<grid, block, 0, stream>>>(arguments...), where the grid.y blocks that have the same
// blockIdx.x make up a cluster. grid.y is at most largest_cluster(kernel, block.x).
// With kEarly, a launch in clusters is also early, as those of dependent_launch.cuh are.
template <bool kEarly = false, typename Kernel, typename... Arguments>
void launch_in_clusters(Kernel kernel, dim3 grid, dim3 block, cudaStream_t stream,
                        Arguments... arguments) {
  cudaLaunchConfig_t config{grid, block, 0, stream};
  cudaLaunchAttribute attributes[] = {{cudaLaunchAttributeClusterDimension},
                                      {cudaLaunchAttributeProgrammaticStreamSerialization}};
  attributes[0].val.clusterDim = {1, grid.y, 1};
  attributes[1].val.programmaticStreamSerializationAllowed = 1;
  config.attrs = attributes;
  if (grid.y > 1) config.numAttrs = kEarly ? 2 : 1;
  CHECK_CUDA(cudaLaunchKernelEx(&config, kernel, arguments...));
}
