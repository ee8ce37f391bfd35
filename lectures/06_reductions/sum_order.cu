// Adds up 1 + 1/2 + 1/3 + ... + 1/n in float, in several orders. Every addition rounds, so the
// order changes the answer, and atomics happen in whatever order the threads arrive.
//
//   nvcc -O2 -arch=native -I common lectures/06_reductions/sum_order.cu -o sum_order && ./sum_order

#include <cfloat>
#include <numeric>
#include <vector>

#include "buffer.cuh"
#include "check.cuh"
#include "options.cuh"
#include "workbook.cuh"

constexpr int kBlockSize = 128;
constexpr int kBlocks = 64;
constexpr int kThreads = kBlocks * kBlockSize;
constexpr int kRuns = 5;

// Each thread adds up every kThreads-th term. It hands in that share twice: to a common total, and
// to a place of its own, from where the shares can be added in a fixed order.
__global__ void add_terms(float* total, float* shares, int n) {
  const int thread = blockIdx.x * blockDim.x + threadIdx.x;
  float share = 0.0f;
  for (int k = thread + 1; k <= n; k += kThreads) share += 1.0f / k;
  atomicAdd(total, share);
  shares[thread] = share;
}

template <typename Real>
Real plain_loop(int n) {
  Real sum = 0;
  for (int k = 1; k <= n; ++k) sum += Real(1) / k;
  return sum;
}

int main(int argc, char** argv) {
  const int n = size_option(argc, argv, {1 << 26, 1 << 16});
  const double in_double = plain_loop<double>(n);
  printf("one loop on the CPU, in double:  %.6f\n", in_double);
  printf("one loop on the CPU, in float:   %.6f\n\n", plain_loop<float>(n));

  // A term is rounded once for each addition that it goes through: in its share, then in the total.
  const double tolerance = (cdiv(n, kThreads) + kThreads) * (FLT_EPSILON / 2) * in_double;
  DeviceBuffer<float> total(1), shares(kThreads);
  std::vector<float> in_order(kRuns);
  bool right = true;

  printf("run  by atomicAdd  in a fixed order\n");
  for (int run = 0; run < kRuns; ++run) {
    total.zero();
    add_terms<<<kBlocks, kBlockSize>>>(total.data(), shares.data(), n);
    CHECK_CUDA(cudaGetLastError());
    const float by_atomics = total.to_host()[0];
    const std::vector<float> host_shares = shares.to_host();
    in_order[run] = std::accumulate(host_shares.begin(), host_shares.end(), 0.0f);
    printf("%3d  %12.6f  %16.6f\n", run + 1, by_atomics, in_order[run]);

    right = right && std::abs(by_atomics - in_double) <= tolerance &&
            std::abs(in_order[run] - in_double) <= tolerance && in_order[run] == in_order[0];
  }
  return verdict(right);
}
