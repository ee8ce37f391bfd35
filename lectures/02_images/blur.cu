// Blurs a picture: each pixel becomes the average of the square around it. A thread now reads its
// neighbours' pixels too, so it must take care at the edges, and write to a second array.
//
//   nvcc -arch=native -I common lectures/02_images/blur.cu common/image.cpp -o blur && ./blur

#include <algorithm>
#include <vector>

#include "buffer.cuh"
#include "check.cuh"
#include "image.h"
#include "workbook.cuh"

constexpr int kChannels = 3;
constexpr int kRadius = kOnSimulator ? 1 : 2;  // 5 x 5 pixels, or 3 x 3 on the slow simulator.

// in and out are height x width x 3. The grid's third dimension picks red, green or blue.
__global__ void blur_kernel(const uint8_t* in, uint8_t* out, int width, int height) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  const int channel = blockIdx.z;
  if (x >= width || y >= height) return;

  int sum = 0;
  int count = 0;
  for (int row = y - kRadius; row <= y + kRadius; ++row) {
    for (int col = x - kRadius; col <= x + kRadius; ++col) {
      if (row < 0 || row >= height || col < 0 || col >= width) continue;
      sum += in[(row * width + col) * kChannels + channel];
      ++count;
    }
  }
  out[(y * width + x) * kChannels + channel] = (sum + count / 2) / count;
}

Image blur_on_gpu(const Image& photo) {
  const DeviceBuffer<uint8_t> in(photo.pixels);
  DeviceBuffer<uint8_t> out(in.size());

  const dim3 block(16, 16);
  const dim3 grid(cdiv(photo.width, block.x), cdiv(photo.height, block.y), kChannels);
  blur_kernel<<<grid, block>>>(in.data(), out.data(), photo.width, photo.height);
  CHECK_CUDA(cudaGetLastError());
  return {photo.width, photo.height, kChannels, out.to_host()};
}

// Cuts the square down to the picture first, so that the two versions share no mistake.
std::vector<uint8_t> blur_on_cpu(const Image& photo) {
  const uint8_t* in = photo.pixels.data();
  const int width = photo.width, height = photo.height;
  std::vector<uint8_t> out(photo.pixels.size());
  for (int y = 0; y < height; ++y) {
    const int top = std::max(y - kRadius, 0), bottom = std::min(y + kRadius + 1, height);
    for (int x = 0; x < width; ++x) {
      const int left = std::max(x - kRadius, 0), right = std::min(x + kRadius + 1, width);
      const int count = (bottom - top) * (right - left);
      for (int c = 0; c < kChannels; ++c) {
        int sum = 0;
        for (int row = top; row < bottom; ++row) {
          for (int col = left; col < right; ++col) sum += in[(row * width + col) * kChannels + c];
        }
        out[(y * width + x) * kChannels + c] = (sum + count / 2) / count;
      }
    }
  }
  return out;
}

int main(int argc, char** argv) {
  const auto [photo, output] = image_job(argc, argv, "blurred.png");
  const Image blurred = blur_on_gpu(photo);
  save_image(output, blurred);
  return verdict(all_close(blurred.pixels, blur_on_cpu(photo)));
}
