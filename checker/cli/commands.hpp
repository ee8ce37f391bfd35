// The commands, each in a file of its name. Each returns its exit code.
#pragma once

#include <string>
#include <vector>

#include "cli/command_line.hpp"

namespace workbook {

int check_command(CommandLine& line);
int watch_command(CommandLine& line);
int list_command(CommandLine& line);
int hint_command(CommandLine& line);
int skip_command(CommandLine& line);
int solution_command(CommandLine& line);
int reset_command(CommandLine& line);
int run_command(CommandLine& line);
int bench_command(CommandLine& line);
int verify_command(CommandLine& line);

// No exercise or lecture program may have one of these names.
std::vector<std::string> command_names();

}  // namespace workbook
