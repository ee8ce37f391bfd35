// Races in shared memory in which one side is the TMA or a wgmma.
//
// Such an access begins after all that its issuer comes after. It ends only for those who come
// after a wait for it: for a phase of its mbarrier, or for its group.
#pragma once

#include <deque>
#include <map>

#include "simulator/checks/extension.hpp"
#include "simulator/checks/hopper/clusters.hpp"
#include "simulator/checks/hopper/proxy_fences.hpp"

namespace sim::checks {

struct UnitAccess {
  enum class Unit : std::uint8_t {
    kTma,
    kWgmma,
    kCopy
  };  // The last is a cp.async that an mbarrier follows.

  Unit unit = Unit::kTma;
  Stamp issue{};
  SharedPlace place;  // Its first piece.
  std::uint32_t agent =
      0;  // The thread or warpgroup. Its accesses end in the order in which they began.
  Mbarrier* barrier = nullptr;
  std::uint32_t phase = 0;
  std::array<Stamp, machine::kWarpsInGroup>
      waits{};  // For its group. The time is 0 where there is none.
};

class UnitAccesses final : public machine::Observer {
 public:
  UnitAccesses(Setting& setting, Mbarriers& mbarriers, Clusters& clusters, ProxyFences& fences,
               const BasicChecks& basics)
      : setting_(setting),
        mbarriers_(mbarriers),
        clusters_(clusters),
        fences_(fences),
        races_(basics.races),
        async_copies_(basics.async_copies) {}

  void on_block(const machine::Block& block) override;
  void on_block_end(const machine::Block& block) override;
  void on_access(const Access& access) override;
  void on_mbarrier(const MbarrierUse& use) override;
  void on_bulk_copy(const BulkCopy& copy) override;
  void on_warpgroup_product(const WarpgroupProduct& product) override;
  void on_synchronisation(const Synchronisation& event) override;

 private:
  // The latest write to a piece of shared memory, and the latest reads since by a few agents.
  struct PieceHistory {
    UnitAccess* write = nullptr;
    std::array<UnitAccess*, 4> reads{};
    std::uint8_t words = 0xf;  // A bit for each that `write` covers. A cp.async may be narrow.
  };

  struct Product {
    UnitAccess* access;
    Knowledge issuers;  // What all four warps came after.
  };

  struct Seat {
    std::vector<PieceHistory> pieces;                         // Empty until a unit comes.
    std::map<std::uint32_t, Groups<UnitAccess*>> stores;      // By thread.
    std::map<std::uint32_t, Groups<Product*>> products;       // By warp.
    std::vector<std::pair<UnitAccess*, std::uint32_t>> sent;  // To neighbours, each with its round.
  };

  // A thread's access, or a unit's, that has to come after earlier ones.
  struct Later {
    const WarpEvent& event;
    const machine::Frame& frame;
    SharedPlace place;
    const char* unit;  // Null for the thread's own.
    bool writes;
    std::uint8_t words = 0xf;
  };

  PieceHistory& history_at(const SharedPlace& place);
  bool has_ended(const UnitAccess& access, const WarpEvent& later);
  void check_against_units(const Later& later);
  void check_against_threads(const Later& later, const Shadow& shadow);
  void add(UnitAccess& access, Later later, std::span<const std::uint32_t> pieces);

  // unit_messages.cpp
  std::string describe(const Later& later, const std::string& element) const;
  void report_unfinished(const Later& later, const UnitAccess& earlier, bool it_writes);
  void report_unordered(const Later& later, Stamp earlier, Touch touch);
  void report_unfenced(const Later& later, Stamp write, Fenced fenced);
  void warn_of_unfenced_load(const Later& later, Stamp load);
  void warn_of_alignment(const BulkCopy& copy);
  void warn_of_unfenced_init(const BulkCopy& copy, const Mbarrier& barrier);
  void report_exit(const machine::Block& block, Stamp issue, const std::string& what,
                   const char* advice);

  Setting& setting_;
  Mbarriers& mbarriers_;
  Clusters& clusters_;
  ProxyFences& fences_;
  Races& races_;
  AsyncCopies& async_copies_;
  std::deque<UnitAccess> accesses_;
  std::deque<Product> products_;
  std::vector<Seat> seats_;
  Mbarrier* following_copies_ = nullptr;

  // What the access that is being added is known to come after.
  std::array<const UnitAccess*, 8> passed_units_{};
  std::vector<Time> passed_threads_;
};

}  // namespace sim::checks
