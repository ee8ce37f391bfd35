#include "simulator/toolchain/compiler.hpp"

#include <fmt/core.h>

#include <cstdlib>
#include <iterator>
#include <sstream>

#include "base/errors.hpp"

namespace sim {

namespace fs = std::filesystem;

namespace {

// Optimisation would split and merge accesses, and reorder the blocks by which warps reconverge.
constexpr const char* kFlags =
    "-std=gnu++17 -O0 -g -gdwarf-4 -pipe -fno-omit-frame-pointer -fno-strict-aliasing "
    "-fno-builtin-printf -fno-plt -U_FORTIFY_SOURCE -Wno-attributes";

constexpr const char* kGccFlags =
    "-fsanitize=thread,bounds-strict -fsanitize-coverage=trace-pc "
    "--param=tsan-distinguish-volatile=1 --param=tsan-instrument-func-entry-exit=0 "
    "-fno-diagnostics-show-caret -fdiagnostics-column-unit=byte";

constexpr const char* kClangFlags =
    "-fsanitize=thread,array-bounds -fsanitize-coverage=bb,no-prune,trace-pc "
    "-mllvm -tsan-distinguish-volatile -mllvm -tsan-instrument-read-before-write "
    "-mllvm -tsan-instrument-func-entry-exit=0 -Wno-c++11-narrowing -Wno-register "
    "-fno-caret-diagnostics";

Arguments words_of(const char* text) {
  std::istringstream words(text);
  return {std::istream_iterator<std::string>(words), {}};
}

}  // namespace

Arguments Compiler::compile_flags() const {
  return words_of(kFlags) + words_of(is_clang ? kClangFlags : kGccFlags) +
         Arguments{"-I", stand_in_folder()};
}

Arguments Compiler::link_flags() const {
  const fs::path runtime = SIM_RUNTIME_LIBRARY;
  Arguments flags = {SIM_INTRINSICS_LIBRARY, runtime, "-pthread", "-Xlinker", "-rpath", "-Xlinker",
                     runtime.parent_path()};
#ifdef __linux__
  // The default linker spends most of its time on the symbols of the C++ library.
  if (workbook::find_program("ld.gold")) flags.emplace_back("-fuse-ld=gold");
#endif
  return flags;
}

workbook::Outcome Compiler::run(const Arguments& arguments, const fs::path& folder,
                                const workbook::Limits& limits) const {
  return workbook::run({.argv = Arguments{program} + arguments,
                        .environment = {{"LC_ALL", "C"}},
                        .directory = folder,
                        .limits = limits});
}

Compiler find_compiler() {
  const char* chosen = std::getenv("WORKBOOK_SIM_CXX");
  if (chosen == nullptr || *chosen == '\0') return {SIM_COMPILER, SIM_COMPILER_IS_CLANG};

  const auto program = workbook::find_program(
      fs::path(chosen).has_parent_path() ? fs::absolute(chosen).string() : chosen);
  if (!program) {
    throw workbook::Unavailable(
        fmt::format("WORKBOOK_SIM_CXX is {}, which is not a program", chosen));
  }
  // Its name proves nothing: on macOS, g++ is clang.
  const std::string version = Compiler{*program}.run({"--version"}, {}, {}).output;
  return {fs::absolute(*program), version.find("clang") != std::string::npos};
}

fs::path stand_in_folder() { return fs::path(SIM_SOURCE_FOLDER) / "include"; }

}  // namespace sim
