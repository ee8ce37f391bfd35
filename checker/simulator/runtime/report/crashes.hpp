// Signals. A kernel survives some that a process does not, and the rest deserve a line number.
#pragma once

namespace sim {

void catch_crashes();

// While it lives, a bad host address is the fault of the named copy.
class CopyInProgress {
 public:
  explicit CopyInProgress(const char* name);
  CopyInProgress(const CopyInProgress&) = delete;
  CopyInProgress& operator=(const CopyInProgress&) = delete;
  ~CopyInProgress();
};

}  // namespace sim
