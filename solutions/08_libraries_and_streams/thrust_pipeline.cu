// thrust_pipeline: copy_if, transform and inclusive_scan, all in the output array.

#include <thrust/copy.h>
#include <thrust/execution_policy.h>
#include <thrust/scan.h>
#include <thrust/transform.h>

#include "workbook.cuh"

struct IsSale {
  __device__ bool operator()(int amount) const { return amount > 0; }
};

struct LessFee {
  int fee;
  __device__ int operator()(int amount) const { return amount - fee; }
};

void solve(const int* amounts, int* totals, int* sales, int fee, int n) {
  int* const end = thrust::copy_if(thrust::device, amounts, amounts + n, totals, IsSale{});
  thrust::transform(thrust::device, totals, end, totals, LessFee{fee});
  thrust::inclusive_scan(thrust::device, totals, end, totals);
  *sales = end - totals;
}
