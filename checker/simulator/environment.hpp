// The variables by which `run` and `debug` instruct a simulated program.
#pragma once

namespace sim {

// The file to which a long run adds a line now and then. Without it, a program that was started by
// hand tells a terminal, and any other is silent.
inline constexpr const char* kProgressVariable = "WORKBOOK_SIM_PROGRESS";

// The time and the memory that a run may take. It gives up as soon as it foresees needing more.
inline constexpr const char* kSecondsVariable = "WORKBOOK_SIM_SECONDS";
inline constexpr const char* kMebibytesVariable = "WORKBOOK_SIM_MEBIBYTES";

// Some faults show only when their thread has moved on, so a program is debugged in two runs. The
// first writes its first fault to one file, as findings, and the second reads it from the other.
inline constexpr const char* kScoutVariable = "WORKBOOK_SIM_SCOUT";
inline constexpr const char* kStopVariable = "WORKBOOK_SIM_STOP";

}  // namespace sim
