#include "simulator/runtime/observers/samples.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "simulator/runtime/report/words.hpp"

namespace sim::samples {
namespace {

constexpr std::size_t kMostSamples = 8000;  // Each adds at most about 400 bytes to a page.
constexpr Address kRowBytes = 128;          // Both sectors and banks start again at a multiple.

using Instruction = std::pair<Site, SampleKind>;
using Series = std::tuple<Instruction, std::uint64_t, int>;  // With a block and a warp.

struct Kept {
  const Kernel* kernel;
  Series series;
  std::uint64_t turn;      // How often the warp had been there by then.
  std::vector<Site> ways;  // Sites become lines only at the end, when that is quickest.
  Sample sample;

  Instruction instruction() const { return std::get<0>(series); }
};

struct Notebook {
  std::uint64_t launch = 0;
  int warps = kWarpSize;     // How many of each followed block are kept,
  std::uint64_t turns = 32;  // and how many of each one's visits to an instruction.
  std::vector<Kept> kept;
  std::map<Series, std::uint64_t> visits;
  std::map<Instruction, std::size_t> highest_cost;
  std::map<const Kernel*, std::map<std::string, std::vector<std::uint32_t>>> writers;
};
Notebook notebook;

// Gives up warps and turns evenly, so that the last kernel gets as much room as the first.
void make_room() {
  while (notebook.kept.size() >= kMostSamples && (notebook.warps > 1 || notebook.turns > 1)) {
    if (notebook.turns > static_cast<std::uint64_t>(notebook.warps)) {
      notebook.turns /= 2;
    } else {
      notebook.warps /= 2;
    }
    std::erase_if(notebook.kept, [](const Kept& each) {
      return !each.sample.is_extra &&
             (each.turn > notebook.turns || each.sample.warp >= notebook.warps);
    });
  }
}

// Returns a new sample for the caller to complete, or null if this one is not to be kept.
Kept* consider(const Warp& warp, LaneMask lanes, Instruction instruction, std::size_t cost) {
  const std::uint64_t block = current.block->id;
  const Series series{instruction, block, warp.id};
  const bool is_followed = notebook.launch == 1 && warp.id < notebook.warps &&
                           (block == 0 || block == current.launch->blocks() - 1);
  const std::uint64_t turn = is_followed ? ++notebook.visits[series] : 0;
  const bool is_extra = !is_followed || turn > notebook.turns;

  std::size_t& highest = notebook.highest_cost[instruction];
  if (is_extra && cost <= highest) return nullptr;
  if (cost > highest) {
    highest = cost;
    std::erase_if(notebook.kept, [&](const Kept& each) {
      return each.sample.is_extra && each.instruction() == instruction;
    });
  }
  make_room();
  if (notebook.kept.size() >= kMostSamples) return nullptr;
  if (!is_extra && (turn > notebook.turns || warp.id >= notebook.warps)) return nullptr;

  const LaunchConfig& config = current.launch->config;
  const uint3 index = index_in(config.grid, block);
  const Sample sample{.kind = instruction.second,
                      .launch = notebook.launch,
                      .block = {index.x, index.y, index.z},
                      .block_size = {config.block.x, config.block.y, config.block.z},
                      .warp = warp.id,
                      .lanes = lanes,
                      .is_extra = is_extra};
  return &notebook.kept.emplace_back(Kept{current.launch->kernel, series, turn, {}, sample});
}

// Calls visit(lanes) for each group of lanes that have paused at one place.
void for_each_party(const Warp& warp, LaneMask lanes, auto visit) {
  while (lanes != 0) {
    const Address pc = warp.lanes[first_lane(lanes)].at.pc;
    LaneMask party = 0;
    for (const int lane : Lanes{lanes}) {
      if (warp.lanes[lane].at.pc == pc) party |= lane_bit(lane);
    }
    visit(party);
    lanes &= ~party;
  }
}

void describe_request(const Request& request, Piece piece, Sample& sample) {
  sample.is_shared = request.memory == Memory::kShared;
  sample.cost = static_cast<int>(piece.cost);
  sample.width = static_cast<int>(piece.width);
  sample.lanes_per_phase = piece.lanes_per_phase;

  const Address first = request.addresses[first_lane(request.lanes)];
  const Address base = first / kRowBytes * kRowBytes;
  bool is_one_array = true;
  for (const int lane : Lanes{request.lanes}) {
    const Address address = request.addresses[lane] + piece.offset;
    sample.offsets.push_back(static_cast<std::int64_t>(address - base));
    is_one_array &= request.buffer->holds(address, piece.width);
  }
  if (!is_one_array) {
    sample.array = "several arrays";
    return;
  }
  const View view = view_of(*request.buffer, first);
  sample.array = view.name();
  sample.origin = static_cast<std::int64_t>(view.origin - base);
  sample.element_bytes = view.elements.name.empty() ? 0 : view.elements.bytes;
  for (const std::size_t extent : view.elements.extents) {
    if (extent != 0) sample.extents.push_back(extent);
  }
}

void note_writers(const Request& request, Piece piece) {
  for (const int lane : Lanes{request.lanes}) {
    const Address address = request.addresses[lane] + piece.offset;
    const Buffer& buffer = *buffer_near(address);
    const Elements& elements = buffer.declared;
    if (buffer.origin != Origin::kAllocated || elements.bytes == 0) continue;
    std::vector<std::uint32_t>& blocks = notebook.writers[current.launch->kernel][elements.name];
    const std::size_t offset = address - buffer.begin;
    const std::size_t end = (offset + piece.width - 1) / elements.bytes + 1;
    if (blocks.size() < end) blocks.resize(end);
    std::fill(blocks.data() + offset / elements.bytes, blocks.data() + end, current.block->id + 1);
  }
}

}  // namespace

void on_launch(std::uint64_t number) { notebook.launch = number; }

void on_request(const Request& request, Piece piece) {
  const SampleKind kind = request.use == Use::kRead    ? SampleKind::kLoad
                          : request.use == Use::kWrite ? SampleKind::kStore
                                                       : SampleKind::kAtomic;
  if (kind == SampleKind::kStore && request.memory != Memory::kShared) note_writers(request, piece);
  if (Kept* const kept = consider(*current.warp, request.lanes, {request.site, kind}, piece.cost)) {
    describe_request(request, piece, kept->sample);
  }
}

void on_divergence(const Warp& warp, LaneMask lanes, Site branch) {
  Kept* const kept = consider(warp, lanes, {branch, SampleKind::kBranch}, 1);
  if (kept == nullptr) return;
  for_each_party(warp, lanes, [&](LaneMask party) {
    kept->sample.ways.push_back({party});
    kept->ways.push_back(warp.lanes[first_lane(party)].site());
  });
}

// A barrier that some lanes of a warp have missed is the one to keep.
void on_barrier(const Block& block) {
  for (const Warp& warp : block.warps) {
    for_each_party(warp, warp.at_barrier, [&](LaneMask party) {
      const Site site = warp.lanes[first_lane(party)].site();
      consider(warp, party, {site, SampleKind::kBarrier}, party == warp.present ? 1 : 2);
    });
  }
}

void add_to(KernelCounts& kernel) {
  std::vector<Site> sites;
  for (const Kept& each : notebook.kept) {
    sites.push_back(each.instruction().first);
    sites.insert(sites.end(), each.ways.begin(), each.ways.end());
  }
  resolve(sites);

  for (const Kept& each : notebook.kept) {
    if (each.kernel->instance != kernel.name) continue;
    const auto [site, kind] = each.instruction();
    Sample sample = each.sample;
    sample.at = place_of(site);
    if (sample.at.line == 0 || (kind == SampleKind::kBranch && is_in_library(site))) continue;
    for (std::size_t i = 0; i < each.ways.size(); ++i) sample.ways[i].to = place_of(each.ways[i]);
    if (!sample.is_extra && each.turn == notebook.turns) {
      sample.later = notebook.visits[each.series] - each.turn;
    }
    kernel.samples.push_back(std::move(sample));
  }
  for (const auto& [writer, arrays] : notebook.writers) {
    if (writer->instance != kernel.name) continue;
    for (const auto& [array, blocks] : arrays) kernel.writers.push_back({array, blocks});
  }
}

void clear() { notebook = {}; }

}  // namespace sim::samples
