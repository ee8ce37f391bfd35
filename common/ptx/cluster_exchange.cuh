// st.async (sm_90): every block of a cluster, or every warp, tells all blocks two floats, once.
//
// A plain store and a barrier would do the same, but such a barrier must put all of a thread's
// other memory accesses in order, which is slow. st.async delivers eight bytes and reports just
// those to the receiver's mbarrier.
#pragma once

#include "cluster.cuh"
#include "mbarrier.cuh"

// Lives in shared memory. All threads of the cluster call open(), and later one of the two
// gathers. kSenders is the most blocks, or warps, that the cluster may have.
template <int kSenders>
struct ClusterExchange {
  float2 of_sender[kSenders];
  Mbarrier delivered;

  // Nothing may be sent to a block until it is ready. This says so, and waits for nobody.
  __device__ void open() {
    if (threadIdx.x == 0) {
      mbarrier_init(&delivered, 1);
      asm volatile("fence.mbarrier_init.release.cluster;" ::: "memory");
    }
    asm volatile("barrier.cluster.arrive.relaxed;" ::: "memory");
  }

  // In every warp, lane b gets the value of block b, and the lanes left over get `otherwise`.
  // Once it returns, nothing more is on its way to this block, which is then free to exit.
  __device__ float2 gather(float2 value, float2 otherwise, unsigned blocks = kSenders) {
    exchange(value, cluster_rank(), blocks, threadIdx.x, blocks);
    const unsigned lane = threadIdx.x % 32;
    return lane < blocks ? of_sender[lane] : otherwise;
  }

  // The same for a value from each warp. Lane l gets those of warps l, l + 32, and so on.
  __device__ void gather_each_warp(float2 value, float2 otherwise, unsigned blocks, float2* mine) {
    const unsigned lane = threadIdx.x % 32, warps = blockDim.x / 32;
    exchange(value, cluster_rank() * warps + threadIdx.x / 32, blocks * warps, lane, blocks);
#pragma unroll
    for (int i = 0; i < kSenders / 32; ++i) {
      mine[i] = 32 * i + lane < blocks * warps ? of_sender[32 * i + lane] : otherwise;
    }
  }

  // With leave() after a gather, and close() at the end, no block exits before all have gathered.
  __device__ void leave() { asm volatile("barrier.cluster.arrive.relaxed;" ::: "memory"); }
  __device__ void close() { asm volatile("barrier.cluster.wait;" ::: "memory"); }

 private:
  __device__ void exchange(float2 value, unsigned sender, unsigned senders, unsigned receiver,
                           unsigned receivers) {
    asm volatile("barrier.cluster.wait;" ::: "memory");
    if (threadIdx.x == 0) mbarrier_arrive_expect(&delivered, senders * sizeof(float2));
    if (receiver < receivers) send(value, sender, receiver);
    mbarrier_wait(&delivered, 0);
  }

  __device__ void send(float2 value, unsigned sender, unsigned receiver) {
    asm volatile(
        "{ .reg .b32 place, mbar;\n"
        "  mapa.shared::cluster.u32 place, %0, %2;\n"
        "  mapa.shared::cluster.u32 mbar, %1, %2;\n"
        "  st.async.weak.shared::cluster.mbarrier::complete_tx::bytes.v2.f32"
        "  [place], {%3, %4}, [mbar]; }" ::"r"(shared_address(&of_sender[sender])),
        "r"(shared_address(&delivered)), "r"(receiver), "f"(value.x), "f"(value.y)
        : "memory");
  }
};
