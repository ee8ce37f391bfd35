#include "backends/build.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "backends/glue.hpp"
#include "base/errors.hpp"
#include "base/installation.hpp"
#include "base/text.hpp"
#include "course/libraries.hpp"
#include "simulator/source/source_file.hpp"

namespace workbook {
namespace {

using Arguments = std::vector<std::string>;

constexpr Limits kCompilerLimits{std::chrono::minutes(5), std::size_t{4} << 30, 16 << 20};

// A learner may keep a main() of their own for trying things out. Under a driver it goes unused.
const std::string kUnusedMain = "workbook_unused_main";

void append(Arguments& to, const Arguments& more) { to.insert(to.end(), more.begin(), more.end()); }

// The steps of a ladder include image.h through a header that lies beside them.
bool uses_images(const Source& source) {
  std::vector<Source> unread{source};
  std::set<fs::path> seen;
  while (!unread.empty()) {
    const Source next = std::move(unread.back());
    unread.pop_back();
    for (const std::string& header : sim::included_headers(next.text)) {
      if (header == "image.h") return true;
      const fs::path file = next.file.parent_path() / header;
      if (fs::is_regular_file(file) && seen.insert(fs::canonical(file)).second) {
        unread.push_back(load_source(file));
      }
    }
  }
  return false;
}

std::string glue_of(const Recipe& recipe) {
  return recipe.main == Main::kOwn ? "" : glue_for("solve", *recipe.signature);
}

Program explained(Program program, const Recipe& recipe) {
  if (program.status == BuildStatus::kCompileError && recipe.main != Main::kOwn) {
    program.message = explain_glue_errors(program.message, recipe.source.text, *recipe.signature);
  }
  return program;
}

// nvcc hands its arguments to a shell, so it is given none but plain names inside `scratch`: clean
// copies of sources, and links to folders.
std::string stage(const Source& source, const std::string& prologue, const std::string& epilogue,
                  const ScratchFolder& scratch, const std::string& name) {
  write_file(scratch / name, fmt::format("#include <cuda_runtime.h>\n{}{}{}\n{}", prologue,
                                         sim::line_directive(source.file), source.text, epilogue));
  return name;
}

std::string link_to(const fs::path& target, const ScratchFolder& scratch, const std::string& name) {
  if (!fs::is_symlink(scratch / name)) fs::create_symlink(target, scratch / name);
  return name;
}

Arguments nvcc_on(const Recipe& recipe, const ScratchFolder& scratch) {
  const std::optional<fs::path> nvcc = find_cuda_tool("nvcc");
  if (!nvcc) throw Unavailable("there is no nvcc here: install the CUDA Toolkit");
  const std::string prologue =
      recipe.main == Main::kOwn ? "" : "#define main " + kUnusedMain + "\n";
  Arguments arguments{fs::absolute(*nvcc).string(),
                      "-std=c++17",
                      "-O2",
                      "-I" + link_to(recipe.source.file.parent_path(), scratch, "beside"),
                      "-I" + link_to(common_folder(), scratch, "common"),
                      stage(recipe.source, prologue, glue_of(recipe), scratch, "source.cu")};
  if (const std::string host = environment("CUDAHOSTCXX"); !host.empty()) {
    append(arguments, {"-ccbin", host});
  }
  return arguments;
}

Arguments link_flags_for(const Source& source) {
  Arguments flags;
  for (const Library& library : libraries_used_by(source.text)) {
    if (!library.link_flag.empty()) flags.emplace_back(library.link_flag);
  }
  return flags;
}

Arguments driver_for(const Recipe& recipe, const ScratchFolder& scratch) {
  if (recipe.main == Main::kCheckDriver) {
    return {"checker/driver/check_main.cpp", "checker/driver/platform_gpu.cpp", "-Xlinker",
            "--wrap=__cudaPushCallConfiguration,--wrap=cudaLaunchKernel,--wrap=cudaLaunchKernelExC,"
            "--wrap=cudaLaunchCooperativeKernel,--wrap=cudaGraphLaunch"};
  }
  Arguments arguments{"checker/driver/bench_main.cu"};
  if (recipe.baseline.empty()) return arguments;
  const Source baseline = load_source(recipe.baseline);
  append(arguments,
         {"-DWORKBOOK_HAS_BASELINE",
          stage(baseline, "", glue_for("baseline", *recipe.signature), scratch, "baseline.cu")});
  append(arguments, link_flags_for(baseline));
  return arguments;
}

// Whether nvcc's words tell of a toolkit that is broken or incomplete, rather than of a faulty
// file.
bool blames_toolkit(const std::string& output) {
  constexpr std::array kSigns = {"nvcc fatal",    "unsupported GNU version",   "cannot find -l",
                                 "No space left", "unsupported clang version", "std_function.h"};
  if (std::any_of(kSigns.begin(), kSigns.end(),
                  [&](const char* sign) { return contains(output, sign); })) {
    return true;
  }
  const Arguments lines = split_lines(output);
  return std::any_of(lines.begin(), lines.end(), [](const std::string& line) {
    return contains(line, "error") &&
           (line.starts_with("checker/driver/") || contains(line, ".baseline.cu"));
  });
}

Program run_nvcc(Arguments arguments, const Recipe& recipe, const ScratchFolder& scratch,
                 const std::string& output) {
  append(arguments, {"-o", output});
  const Outcome outcome = run({.argv = arguments,
                               .environment = {{"TMPDIR", "."}, {"LC_ALL", "C"}},
                               .directory = scratch.path(),
                               .limits = kCompilerLimits});
  if (outcome.succeeded()) return {.file = scratch / output, .source = recipe.source.file};
  if (outcome.ending != Ending::kExited) {
    return {BuildStatus::kCompileError, "nvcc ran out of time or memory on this file."};
  }
  if (blames_toolkit(outcome.output)) {
    throw Unavailable("the CUDA Toolkit here cannot build this (docs/setup.md may help):\n" +
                      first_lines(outcome.output, 10));
  }
  return explained({BuildStatus::kCompileError, outcome.output}, recipe);
}

}  // namespace

Source load_source(const fs::path& file) {
  return {fs::absolute(file).lexically_normal(), sim::read_source(file)};
}

Program build_for_simulator(const Recipe& recipe, const ScratchFolder& scratch) {
  sim::BuildRequest request{.source = recipe.source.file,
                            .epilogue = glue_of(recipe),
                            .other_sources = recipe.options.other_sources,
                            .include_folders = recipe.options.include_folders,
                            .definitions = recipe.options.definitions,
                            .libraries = recipe.options.libraries,
                            .scratch = scratch / "simulator",
                            .program = scratch / "on_simulator",
                            .limits = kCompilerLimits};
  request.mode = recipe.options.mode;
  request.include_folders.push_back(common_folder());
  if (recipe.main == Main::kCheckDriver) {
    request.definitions.push_back("main=" + kUnusedMain);
    request.libraries.push_back(simulator_driver());
  }
  if (uses_images(recipe.source)) request.libraries.push_back(image_library());
  fs::create_directory(request.scratch);
  const sim::BuildResult result = sim::build(request);
  return explained({result.status, result.message, request.program, request.source}, recipe);
}

Program build_for_gpu(const Recipe& recipe, const Gpu& gpu, const ScratchFolder& scratch) {
  // Machine code for this very card: PTX could be newer than the driver understands.
  const std::string target = Architecture{gpu.architecture, recipe.architecture.alone}.name();
  Arguments arguments = nvcc_on(recipe, scratch);
  append(arguments, {"-lineinfo", "-I" + link_to(checker_sources(), scratch, "checker"),
                     fmt::format("-gencode=arch=compute_{0},code=sm_{0}", target)});
  if (recipe.main != Main::kOwn) append(arguments, driver_for(recipe, scratch));
  if (uses_images(recipe.source)) arguments.push_back(link_to(image_library(), scratch, "image.a"));
  append(arguments, link_flags_for(recipe.source));
  return run_nvcc(arguments, recipe, scratch, "on_gpu");
}

Program compile_to_ptx(const Recipe& recipe, const ScratchFolder& scratch) {
  Arguments arguments = nvcc_on(recipe, scratch);
  append(arguments, {"-ptx", "-arch=compute_" + recipe.architecture.oldest().name()});
  return run_nvcc(arguments, recipe, scratch, "source.ptx");
}

}  // namespace workbook
