// From step 5 on: a visibility with all the work done that is the same for every pixel.
//
//   re cos(phase) - im sin(phase) = amplitude cos(phase + offset)
#pragma once

#include "sky.cuh"

struct Ripple {
  float u, v, w;    // Already multiplied by 2 pi.
  float offset;     // The angle of the complex number (re, im).
  float amplitude;  // Its length, already divided by the number of visibilities.
};

static __global__ void make_ripples(const Visibility<float>* visibilities, Ripple* ripples,
                                    int count) {
  const int k = blockIdx.x * blockDim.x + threadIdx.x;
  if (k >= count) return;
  const Visibility<float> vis = visibilities[k];
  const float two_pi = kTwoPi;
  ripples[k] = {two_pi * vis.u, two_pi * vis.v, two_pi * vis.w, atan2f(vis.im, vis.re),
                hypotf(vis.re, vis.im) / count};
}

// Like run_step, for launch(ripples, count, image, size). Making the ripples is part of the time.
template <typename Launch>
int run_ripple_step(int argc, char** argv, Launch launch) {
  DeviceBuffer<Ripple> ripples(kVisibilities);
  return run_step<float>(
      argc, argv, [&](const Visibility<float>* visibilities, int count, float* image, int size) {
        make_ripples<<<cdiv(count, kThreads), kThreads>>>(visibilities, ripples.data(), count);
        launch(ripples.data(), count, image, size);
      });
}
