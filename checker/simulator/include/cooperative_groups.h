// Cooperative groups: the grid, the block, and groups of lanes within one warp.
#pragma once

#include <cuda_runtime.h>

namespace sim {

// A choice without a branch.
template <typename T>
SIM_INLINE T choose(bool first, T a, T b) {
  const T both[] = {b, a};
  return both[first];
}

SIM_INLINE unsigned threads_in_block() { return blockDim.x * blockDim.y * blockDim.z; }
SIM_INLINE unsigned rank_in_block() {
  return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}
SIM_INLINE unsigned lanes_below() { return (1U << rank_in_block() % warpSize) - 1; }

// The bits of `value` that `mask` selects, moved down next to each other.
unsigned compress_bits(unsigned value, unsigned mask);

// Of the lanes in `mask`, taken `size` at a time, those that are taken with the one of this rank.
unsigned lanes_of_tile(unsigned mask, unsigned rank, unsigned size);

// The barrier that a group's threads arrive at is passed when they wait for it.
template <typename Group>
struct SplitBarrier {
  struct arrival_token {};

  static SIM_INLINE arrival_token barrier_arrive() { return {}; }
  static SIM_INLINE void barrier_wait(arrival_token&&) { Group::sync(); }
};

}  // namespace sim

namespace cooperative_groups {

// A block, or some lanes of a warp. All its threads agree on which, so asking is not divergence.
class thread_group {
 public:
  static constexpr unsigned kWholeBlock = 0;

  SIM_INLINE explicit thread_group(unsigned lanes) : lanes_(lanes) {}

  SIM_INLINE void sync() const { is_block() ? __syncthreads() : __syncwarp(lanes_); }
  SIM_INLINE unsigned size() const { return num_threads(); }
  SIM_INLINE unsigned num_threads() const {
    return is_block() ? sim::threads_in_block() : __popc(lanes_);
  }
  SIM_INLINE unsigned thread_rank() const {
    return is_block() ? sim::rank_in_block() : __popc(lanes_ & sim::lanes_below());
  }

  // The lanes that share a tile of this size with the calling thread.
  SIM_INLINE unsigned sim_tile(unsigned size) const {
    return sim::lanes_of_tile(sim::choose(is_block(), ~0U, lanes_), thread_rank() % warpSize, size);
  }

 protected:
  SIM_INLINE bool is_block() const { return lanes_ == kWholeBlock; }

  unsigned lanes_;
};

class thread_block : public thread_group, public sim::SplitBarrier<thread_block> {
 public:
  SIM_INLINE thread_block() : thread_group(kWholeBlock) {}

  static SIM_INLINE void sync() { __syncthreads(); }
  static SIM_INLINE unsigned size() { return sim::threads_in_block(); }
  static SIM_INLINE unsigned num_threads() { return sim::threads_in_block(); }
  static SIM_INLINE unsigned thread_rank() { return sim::rank_in_block(); }
  static SIM_INLINE dim3 group_index() { return blockIdx; }
  static SIM_INLINE dim3 thread_index() { return threadIdx; }
  static SIM_INLINE dim3 group_dim() { return blockDim; }
  static SIM_INLINE dim3 dim_threads() { return blockDim; }
};

class grid_group : public sim::SplitBarrier<grid_group> {
 public:
  using Count = unsigned long long;

  static SIM_INLINE bool is_valid() { return sim::launch_is_cooperative(); }
  static SIM_INLINE void sync() { sim::grid_barrier(); }
  static SIM_INLINE Count size() { return num_threads(); }
  static SIM_INLINE Count num_threads() { return num_blocks() * sim::threads_in_block(); }
  static SIM_INLINE Count num_blocks() { return Count{gridDim.x} * gridDim.y * gridDim.z; }
  static SIM_INLINE Count thread_rank() {
    return block_rank() * sim::threads_in_block() + sim::rank_in_block();
  }
  static SIM_INLINE Count block_rank() {
    return (Count{blockIdx.z} * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  }
  static SIM_INLINE dim3 block_index() { return blockIdx; }
  static SIM_INLINE dim3 group_dim() { return gridDim; }
  static SIM_INLINE dim3 dim_blocks() { return gridDim; }
};

// Any set of lanes of one warp, ranked in the order of their lanes.
class coalesced_group : public thread_group {
 public:
  SIM_INLINE explicit coalesced_group(unsigned lanes, unsigned meta_rank = 0,
                                      unsigned meta_size = 1)
      : thread_group(lanes), meta_rank_(meta_rank), meta_size_(meta_size) {}

  SIM_INLINE unsigned meta_group_rank() const { return meta_rank_; }
  SIM_INLINE unsigned meta_group_size() const { return meta_size_; }

  template <typename T>
  SIM_INLINE T shfl(T value, unsigned rank) const {
    const int lane = static_cast<int>(__fns(lanes_, 0, static_cast<int>(rank % size()) + 1));
    struct {
      unsigned long long words[(sizeof(T) + 7) / 8];
    } packed{};
    memcpy(&packed, &value, sizeof value);
    for (auto& word : packed.words) word = __shfl_sync(lanes_, word, lane);
    memcpy(&value, &packed, sizeof value);
    return value;
  }

  template <typename T>
  SIM_INLINE T shfl_down(T value, unsigned delta) const {
    return shfl_or_keep(value, thread_rank() + delta);
  }
  template <typename T>
  SIM_INLINE T shfl_up(T value, unsigned delta) const {
    return shfl_or_keep(value, thread_rank() - delta);
  }

  SIM_INLINE int any(int predicate) const { return __any_sync(lanes_, predicate); }
  SIM_INLINE int all(int predicate) const { return __all_sync(lanes_, predicate); }
  SIM_INLINE unsigned ballot(int predicate) const {
    return by_rank(__ballot_sync(lanes_, predicate));
  }

  template <typename T>
  SIM_INLINE unsigned match_any(T value) const {
    return by_rank(sim_lanes_with(value));
  }
  template <typename T>
  SIM_INLINE unsigned match_all(T value, int& all_same) const {
    return by_rank(__match_all_sync(lanes_, value, &all_same));
  }

  template <typename T>
  SIM_INLINE unsigned sim_lanes_with(T value) const {
    return __match_any_sync(lanes_, value);
  }

 protected:
  template <typename T>
  SIM_INLINE T shfl_or_keep(T value, unsigned rank) const {
    return shfl(value, sim::choose(rank < size(), rank, thread_rank()));
  }

 private:
  SIM_INLINE unsigned by_rank(unsigned lanes) const { return sim::compress_bits(lanes, lanes_); }

  unsigned meta_rank_;
  unsigned meta_size_;
};

template <unsigned kSize, typename Parent = void>
class thread_block_tile : public coalesced_group {
  static_assert(kSize > 0 && (kSize & (kSize - 1)) == 0, "a tile's size must be a power of two");
  static_assert(kSize <= warpSize, "unsupported: a thread_block_tile of more than 32 threads");

 public:
  SIM_INLINE explicit thread_block_tile(coalesced_group lanes) : coalesced_group(lanes) {}
  template <typename Other>
  SIM_INLINE thread_block_tile(thread_block_tile<kSize, Other> tile) : coalesced_group(tile) {}

  static constexpr unsigned size() { return kSize; }
  static constexpr unsigned num_threads() { return kSize; }

  template <typename T>
  SIM_INLINE T shfl_xor(T value, unsigned mask) const {
    return shfl_or_keep(value, thread_rank() ^ mask);
  }
};

SIM_INLINE thread_block this_thread_block() { return {}; }
SIM_INLINE grid_group this_grid() { return {}; }
SIM_INLINE coalesced_group coalesced_threads() { return coalesced_group(__activemask()); }
SIM_INLINE thread_block_tile<1> this_thread() {
  return thread_block_tile<1>(coalesced_group(sim::lanes_below() + 1));
}

SIM_INLINE coalesced_group tiled_partition(const thread_group& parent, unsigned size) {
  return coalesced_group(parent.sim_tile(size), parent.thread_rank() / size,
                         (parent.size() + size - 1) / size);
}

template <unsigned kSize, typename Parent>
SIM_INLINE thread_block_tile<kSize, Parent> tiled_partition(const Parent& parent) {
  return thread_block_tile<kSize, Parent>(tiled_partition(parent, kSize));
}

template <typename Label>
SIM_INLINE coalesced_group labeled_partition(const coalesced_group& parent, Label label) {
  return coalesced_group(parent.sim_lanes_with(label));
}

SIM_INLINE coalesced_group binary_partition(const coalesced_group& parent, bool predicate) {
  return labeled_partition(parent, int{predicate});
}

template <typename Group>
SIM_INLINE void sync(const Group& group) {
  group.sync();
}
template <typename Group>
SIM_INLINE auto thread_rank(const Group& group) {
  return group.thread_rank();
}
template <typename Group>
SIM_INLINE auto group_size(const Group& group) {
  return group.size();
}

template <typename Group, typename Function, typename... Arguments>
SIM_INLINE void invoke_one(const Group& group, Function&& function, Arguments&&... arguments) {
  if (group.thread_rank() == 0) function(std::forward<Arguments>(arguments)...);
}

template <typename Function, typename... Arguments>
SIM_INLINE auto invoke_one_broadcast(const coalesced_group& group, Function&& function,
                                     Arguments&&... arguments) {
  decltype(function(std::forward<Arguments>(arguments)...)) result{};
  invoke_one(group, [&] { result = function(std::forward<Arguments>(arguments)...); });
  return group.shfl(result, 0);
}

}  // namespace cooperative_groups
