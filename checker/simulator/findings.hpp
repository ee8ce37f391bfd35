// What a run on the simulator found: faults, and the counts that a profiler would give.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace sim {

enum class FaultKind {
  kOutOfBounds,
  kRace,
  kBarrier,
  kUninitialized,
  kHostPointer,
  kDevicePointer,
  kUseAfterFree,
  kMisaligned,
  kLaunch,
  kCopy,
  kWarpMask,
  kHang,
  kLeak,
};

inline constexpr std::array<std::string_view, 13> kFaultKindNames = {
    "out-of-bounds",  "race",           "barrier",    "uninitialized", "host-pointer",
    "device-pointer", "use-after-free", "misaligned", "launch",        "copy",
    "warp-mask",      "hang",           "leak"};

enum class Severity { kError, kWarning };

// A second place that takes part in a fault: the other access of a race, the cudaMalloc.
struct RelatedLine {
  std::string file;
  int line = 0;

  bool operator==(const RelatedLine&) const = default;
};

struct Fault {
  FaultKind kind = FaultKind::kOutOfBounds;
  Severity severity = Severity::kError;
  std::string file;  // An absolute path; empty if no line of the program is to blame.
  int line = 0;
  std::vector<RelatedLine> related;
  std::string title;    // "out-of-bounds write in saxpy_kernel"
  std::string message;  // "thread (1,0,0) of block (1,0,0) wrote y[257], but y has 257 elements"
  std::string advice;   // What to try.
};

enum class Count {
  kDivergentBranches,
  kGlobalLoadRequests,
  kGlobalLoadSectors,
  kGlobalStoreRequests,
  kGlobalStoreSectors,
  kSharedLoadRequests,
  kSharedLoadWavefronts,
  kSharedStoreRequests,
  kSharedStoreWavefronts,
  kSharedBankConflicts,  // Wavefronts beyond the fewest that requests of those widths need.
  kGlobalAtomics,        // One for each thread that takes part.
  kSharedAtomics,        // Likewise.
  kBarriers,             // One for each block that passes one.
  // In copies to or from pinned memory that nothing puts before or after some launch of the kernel.
  kOverlappedBytesToDevice,
  kOverlappedBytesToHost,
};

inline constexpr std::array<std::string_view, 15> kCountNames = {"divergent_branches",
                                                                 "global_load_requests",
                                                                 "global_load_sectors",
                                                                 "global_store_requests",
                                                                 "global_store_sectors",
                                                                 "shared_load_requests",
                                                                 "shared_load_wavefronts",
                                                                 "shared_store_requests",
                                                                 "shared_store_wavefronts",
                                                                 "shared_bank_conflicts",
                                                                 "global_atomics",
                                                                 "shared_atomics",
                                                                 "barriers",
                                                                 "overlapped_bytes_to_device",
                                                                 "overlapped_bytes_to_host"};

struct Counts {
  std::array<std::uint64_t, kCountNames.size()> values{};

  std::uint64_t& operator[](Count count) { return values[static_cast<std::size_t>(count)]; }
  std::uint64_t operator[](Count count) const { return values[static_cast<std::size_t>(count)]; }
  Counts& operator+=(const Counts& other) {
    for (std::size_t i = 0; i < values.size(); ++i) values[i] += other.values[i];
    return *this;
  }
};

struct LineCounts {
  std::string file;
  int line = 0;
  Counts counts;
};

// One kernel, summed over its launches.
struct KernelCounts {
  std::string name;
  std::uint64_t launches = 0;
  Counts counts;
  std::vector<LineCounts> lines;
};

struct Findings {
  std::vector<Fault> faults;
  std::vector<KernelCounts> kernels;
  std::uint64_t checked_accesses = 0;
  std::string unavailable;  // If not empty, why the simulator could not run the program to its end.
};

inline std::string_view name(FaultKind kind) { return kFaultKindNames[static_cast<int>(kind)]; }
inline std::string_view name(Count count) { return kCountNames[static_cast<int>(count)]; }

// How findings travel from the simulated process to whoever started it.
std::string to_text(const Findings& findings);
std::optional<Findings> findings_from_text(std::string_view text);  // Empty if it is damaged.

// That line of the file, or nothing if there is no such line.
std::string source_line(const std::string& file, int line);

// The fault as a compiler would print it: place, title, source lines, message and advice.
std::string describe(const Fault& fault, bool colour);

}  // namespace sim
