// The lanes of a warp can read one another's registers, with no memory in between. Lane k starts
// with 100 + k, and this prints what each kind of shuffle hands it.
//
//   nvcc -arch=native -I common lectures/06_reductions/shuffles.cu -o shuffles && ./shuffles

#include <vector>

#include "buffer.cuh"
#include "check.cuh"
#include "workbook.cuh"

constexpr int kWarpSize = 32;
constexpr unsigned kAllLanes = 0xffffffff;  // One bit for each lane that takes part.

struct Received {
  int from_lane_3, from_above, from_below, from_partner;
  unsigned votes;
};

__global__ void exchange(Received* received) {
  const int lane = threadIdx.x;
  const int mine = 100 + lane;
  received[lane].from_lane_3 = __shfl_sync(kAllLanes, mine, 3);
  received[lane].from_above = __shfl_down_sync(kAllLanes, mine, 2);
  received[lane].from_below = __shfl_up_sync(kAllLanes, mine, 2);
  received[lane].from_partner = __shfl_xor_sync(kAllLanes, mine, 1);
  received[lane].votes = __ballot_sync(kAllLanes, mine % 4 == 0);
}

// A lane that asks for a lane beyond the end of the warp gets its own value back.
bool is_right(const Received& got, int lane) {
  const int above = lane + 2 < kWarpSize ? lane + 2 : lane;
  const int below = lane - 2 >= 0 ? lane - 2 : lane;
  return got.from_lane_3 == 103 && got.from_above == 100 + above && got.from_below == 100 + below &&
         got.from_partner == 100 + (lane ^ 1) && got.votes == 0x11111111;
}

int main() {
  DeviceBuffer<Received> received(kWarpSize);
  exchange<<<1, kWarpSize>>>(received.data());
  CHECK_CUDA(cudaGetLastError());
  const std::vector<Received> lanes = received.to_host();

  printf("lane  mine  shfl 3  down 2  up 2  xor 1      ballot\n");
  for (const int lane : {0, 1, 2, 3, 29, 30, 31}) {
    const Received& got = lanes[lane];
    printf("%4d  %4d  %6d  %6d  %4d  %5d  %#10x\n", lane, 100 + lane, got.from_lane_3,
           got.from_above, got.from_below, got.from_partner, got.votes);
  }

  bool right = true;
  for (int lane = 0; lane < kWarpSize; ++lane) right = right && is_right(lanes[lane], lane);
  return verdict(right);
}
