// The task: read a digit that has been moved about and speckled. Every batch is drawn afresh, so
// the network is always tested on pictures that it has not been trained on.
#pragma once

#include <cstdio>
#include <vector>

#include "check.cuh"

constexpr int kBatch = 32;  // Pictures in one step.
constexpr int kClasses = 10;
constexpr int kPictureCols = 6;
constexpr int kPictureRows = 8;
constexpr int kPixels = kPictureRows * kPictureCols;

struct Batch {
  std::vector<float> pixels;  // kBatch rows of kPixels: 1 for ink and 0 for paper.
  std::vector<int> labels;    // The digit in each picture.
};

inline bool has_ink(int digit, int row, int col) {
  static const char* const kFont[] = {
      ".###. ..#.. .###. ####. ...#. ##### ..##. ##### .###. .###.",  //
      "#...# .##.. #...# ....# ..##. #.... .#... ....# #...# #...#",  //
      "#...# ..#.. ....# ....# .#.#. ####. #.... ...#. #...# #...#",  //
      "#...# ..#.. ...#. .###. #..#. ....# ####. ..#.. .###. .####",  //
      "#...# ..#.. ..#.. ....# ##### ....# #...# .#... #...# ....#",  //
      "#...# ..#.. .#... ....# ...#. #...# #...# .#... #...# ...#.",  //
      ".###. .###. ##### ####. ...#. .###. .###. .#... .###. .##..",  //
  };
  return row >= 0 && row < 7 && col >= 0 && col < 5 && kFont[row][6 * digit + col] == '#';
}

inline Batch make_batch(int number) {
  constexpr float kSpeckle = 0.04f;  // The share of pixels that are flipped.
  const std::vector<float> dice = random_floats(kBatch * (3 + kPixels), 1000 + number, 0, 1);
  const float* die = dice.data();

  Batch batch;
  for (int picture = 0; picture < kBatch; ++picture) {
    const int digit = *die++ * kClasses;
    const int down = *die++ * 2;
    const int right = *die++ * 2;
    batch.labels.push_back(digit);
    for (int i = 0; i < kPixels; ++i) {
      const bool ink = has_ink(digit, i / kPictureCols - down, i % kPictureCols - right);
      batch.pixels.push_back(ink != (*die++ < kSpeckle));
    }
  }
  return batch;
}

// Draws the first few pictures side by side, with a guess under each.
inline void show_guesses(const Batch& batch, const std::vector<int>& guesses) {
  constexpr int kShown = 8;
  for (int row = 0; row < kPictureRows; ++row) {
    for (int picture = 0; picture < kShown; ++picture) {
      const float* pixels = &batch.pixels[picture * kPixels + row * kPictureCols];
      for (int col = 0; col < kPictureCols; ++col) putchar(pixels[col] != 0 ? '#' : '.');
      printf(picture + 1 < kShown ? "   " : "\n");
    }
  }
  for (int picture = 0; picture < kShown; ++picture) {
    printf("%d %-7s", guesses[picture], guesses[picture] == batch.labels[picture] ? "" : "(no)");
  }
  printf("\n");
}
