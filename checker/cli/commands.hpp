// The commands. Each is a file of its name, which ends by registering it.
#pragma once

#include <string>
#include <vector>

#include "cli/command_line.hpp"

namespace workbook {

// The headings under which --help lists them. Those that only the checker calls are unlisted.
enum class Topic { kExercises, kPrograms, kMachines, kTeaching, kUnlisted };

struct Subcommand {
  const char* name;
  Topic topic;
  const char* summary;
  int (*run)(CommandLine&);  // Declares its arguments, parses them, and returns the exit code.
};

struct CommandRegistration {
  explicit CommandRegistration(const Subcommand& command);
};

// By topic, then by name.
const std::vector<Subcommand>& subcommands();

// Null if there is none of that name.
const Subcommand* find_subcommand(const std::string& name);

// No exercise or lecture program may have one of these names.
std::vector<std::string> command_names();

}  // namespace workbook
