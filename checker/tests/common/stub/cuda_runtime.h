// The little of CUDA that common/workbook.cuh names, so that its tests can make up any error.
#pragma once

#define __host__
#define __device__

// The numbers are CUDA's own.
enum cudaError_t {
  cudaSuccess = 0,
  cudaErrorMemoryAllocation = 2,
  cudaErrorInitializationError = 3,
  cudaErrorStubLibrary = 34,
  cudaErrorInsufficientDriver = 35,
  cudaErrorDevicesUnavailable = 46,
  cudaErrorNoDevice = 100,
  cudaErrorIllegalAddress = 700,
  cudaErrorSystemDriverMismatch = 803,
};

inline const char* cudaGetErrorName(cudaError_t) { return "NAME"; }
inline const char* cudaGetErrorString(cudaError_t) { return "DESCRIPTION"; }
