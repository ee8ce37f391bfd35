#include "simulator/runtime/observers/handoffs.hpp"

#include <algorithm>
#include <map>
#include <queue>
#include <unordered_map>
#include <unordered_set>
#include <vector>

namespace sim::handoffs {
namespace {

// A node knows what its parents know, and what its fence vouches for, if it has one. Nodes are
// numbered in order of time, and vouch only for what came before them.
struct Node {
  Time made = 0;
  std::array<Knowledge, 2> parents{};
  Fence fence;
};

std::vector<Node> nodes(1);
std::map<Channel, Knowledge> channels;
std::unordered_set<std::uint64_t> already_acquired;  // Keeps a spinning reader from adding nodes.

// A walk from one node into the past, as far as has been needed. Questions come in long runs about
// the same node, so the walk is kept from one to the next.
class Search {
 public:
  Search() = default;
  Search(Knowledge root, std::uint64_t asking_block) : root_(root), asking_block_(asking_block) {
    frontier_.push(root);
  }

  bool is_for(Knowledge root, std::uint64_t asking_block) const {
    return root == root_ && asking_block == asking_block_;
  }

  bool covers(std::uint64_t block, Stamp access) {
    const auto is_vouched = [&](unsigned who) {
      const auto found = vouched_.find(key(block, who));
      return found != vouched_.end() && access.time < found->second;
    };
    const auto is_covered = [&] {
      return is_vouched(kWholeBlock) || is_vouched(kFirstWarp + access.thread / kWarpSize) ||
             is_vouched(access.thread);
    };
    if (is_covered()) return true;
    while (!frontier_.empty() && nodes[frontier_.top()].made > access.time) {
      const Fence& fence = visit_newest();
      if (fence.time != 0 && fence.block == block && is_covered()) return true;
    }
    return false;
  }

 private:
  // A fence vouches for threads, numbered from 0, for warps, and for its block.
  static constexpr unsigned kFirstWarp = device::kMaxThreadsPerBlock;
  static constexpr unsigned kWholeBlock = kFirstWarp + device::kMaxThreadsPerBlock / kWarpSize;

  static std::uint64_t key(std::uint64_t block, unsigned who) { return block << 16 | who; }

  const Fence& visit_newest() {
    const Knowledge newest = frontier_.top();
    while (!frontier_.empty() && frontier_.top() == newest) frontier_.pop();
    const Node& node = nodes[newest];
    for (const Knowledge parent : node.parents) {
      if (parent != 0) frontier_.push(parent);
    }
    const Fence& fence = node.fence;
    if (fence.time != 0 && (fence.reaches_other_blocks || fence.block == asking_block_)) add(fence);
    return fence;
  }

  void add(const Fence& fence) {
    const auto vouch = [&](unsigned who, Time time) {
      Time& known = vouched_[key(fence.block, who)];
      known = std::max(known, time);
    };
    const unsigned warp = fence.thread / kWarpSize;
    vouch(fence.thread, fence.time);
    vouch(kWholeBlock, fence.barrier);
    if (fence.warp_time != 0) vouch(kFirstWarp + warp, fence.warp_time);
    if (fence.lanes_time <= std::max(fence.barrier, fence.warp_time)) return;
    for (const int lane : Lanes{fence.lanes}) vouch(warp * kWarpSize + lane, fence.lanes_time);
  }

  Knowledge root_ = 0;
  std::uint64_t asking_block_ = 0;
  std::priority_queue<Knowledge> frontier_;
  std::unordered_map<std::uint64_t, Time> vouched_;
};

Search search;

Knowledge add_node(Knowledge a, Knowledge b, const Fence& fence) {
  nodes.push_back({now, {a, b}, fence});
  return nodes.size() - 1;
}

bool includes(Knowledge whole, Knowledge part) {
  return part == 0 || part == whole || part == nodes[whole].parents[0] ||
         part == nodes[whole].parents[1];
}

}  // namespace

void clear() {
  if (!in_use()) return;
  nodes.resize(1);
  channels.clear();
  already_acquired = decltype(already_acquired)();
  search = Search();
}

bool in_use() { return nodes.size() > 1; }

Knowledge join(Knowledge a, Knowledge b) {
  if (includes(a, b)) return a;
  return includes(b, a) ? b : add_node(a, b, {});
}

Knowledge release(const Fence& fence, Knowledge acquired, Knowledge released_before) {
  return add_node(acquired, released_before, fence);
}

void publish(Channel channel, Knowledge released) {
  Knowledge& published = channels[channel];
  published = join(published, released);
}

Knowledge acquire(Channel channel, std::uint32_t reader, Knowledge acquired_before) {
  const auto found = channels.find(channel);
  if (found == channels.end()) return acquired_before;
  const bool is_new = already_acquired.insert(std::uint64_t{found->second} << 32 | reader).second;
  return is_new ? join(acquired_before, found->second) : acquired_before;
}

bool covers(Knowledge knowledge, std::uint64_t asking_block, std::uint64_t block, Stamp access) {
  if (!search.is_for(knowledge, asking_block)) search = Search(knowledge, asking_block);
  return search.covers(block, access);
}

}  // namespace sim::handoffs
