// One command on a far machine: its files go there, it runs, and its output and files come back.
#pragma once

#include "backends/machine.hpp"
#include "providers/connection.hpp"

namespace workbook {

// As Machine::run(). `far_folder` is the agent's own.
Outcome run_far(Connection& connection, const fs::path& far_folder, const Command& command,
                const ScratchFolder& scratch, const Luggage& luggage);

}  // namespace workbook
