// warning: race
// says: __ldg reads what reverse has written

#include "testing.cuh"

// The first half of `data` is only read, and the second half is written.
__global__ void reverse(int* data, int* out) {
  data[64 + threadIdx.x] = __ldg(&data[threadIdx.x]);  // <-- here
  __syncthreads();
  const int* mirror = &data[127 - threadIdx.x];
  out[threadIdx.x] = (kFaulty ? __ldg(mirror) : *mirror) + __ldg(&data[0]);  // <-- here
}

int main() {
  DeviceBuffer<int> data(ramp(128)), out(64);
  reverse<<<1, 64>>>(data.data(), out.data());
  return verdict(out, [](int i) { return 63 - i; });
}
