// Cuts random batches into attention_paged's shares. Every token must be in one piece, and the
// merge must read just the slots that the pieces of its sequence have written.
#include <algorithm>
#include <random>
#include <vector>

#include "attention_pieces.cuh"
#include "buffer.cuh"

constexpr int kNoPiece = -1;

__global__ void take_pieces(Batch batch, Shares shares, int* tokens, int* sequence_of_slot) {
  shares.for_each_piece(batch, [&](const Piece& piece) {
    const int count = piece.end - piece.first_entry * kPageTokens;
    if (threadIdx.x != 0 || count <= 0) return;
    atomicAdd(&tokens[piece.sequence], count);
    if (!piece.is_whole) sequence_of_slot[piece.slot] = piece.sequence;
  });
}

__global__ void find_slots(Batch batch, Shares shares, Slots* slots) {
  const Slots found = shares.slots_of(batch, blockIdx.x);
  if (threadIdx.x == 0) slots[blockIdx.x] = found;
}

bool is_shared_out(const std::vector<int>& lengths, Shares shares) {
  const DeviceBuffer<int> lengths_on_gpu(lengths);
  Batch batch = {};
  batch.lengths = lengths_on_gpu.data();
  batch.sequences = static_cast<int>(lengths.size());
  std::vector<int> expected(lengths.size() + shares.count, kNoPiece);
  DeviceBuffer<int> tokens(std::vector<int>(lengths.size(), 0)), sequence_of_slot(expected);
  DeviceBuffer<Slots> slots(lengths.size());
  take_pieces<<<dim3(1, shares.count), kWarpSize>>>(batch, shares, tokens.data(),
                                                    sequence_of_slot.data());
  find_slots<<<batch.sequences, kWarpSize>>>(batch, shares, slots.data());

  int sequence = 0;
  for (const Slots found : slots.to_host()) {
    for (int i = 0; i < found.count; ++i) expected.at(found.first + i) = sequence;
    ++sequence;
  }
  return tokens.to_host() == lengths && sequence_of_slot.to_host() == expected;
}

int main() {
  std::minstd_rand random(1);
  const auto up_to = [&](int most) { return static_cast<int>(random() % most) + 1; };
  int right = 0;
  for (int trial = 0; trial < 60; ++trial) {
    std::vector<int> lengths(trial % 4 == 0 ? 30 + up_to(40) : up_to(6));
    std::generate(lengths.begin(), lengths.end(), [&] { return up_to(1 << up_to(12)); });
    right += is_shared_out(lengths, {up_to(40)});
  }
  printf("%d\n", right);
}
