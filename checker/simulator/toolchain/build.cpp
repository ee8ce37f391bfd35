#include "simulator/toolchain/build.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/files.hpp"
#include "simulator/source/rewrite.hpp"
#include "simulator/source/source_file.hpp"
#include "simulator/toolchain/compiler.hpp"
#include "simulator/toolchain/diagnostics.hpp"
#include "simulator/toolchain/prelude.hpp"

namespace sim {
namespace {

namespace fs = std::filesystem;

constexpr const char* kUnit = "sim_unit.cpp";
constexpr const char* kObject = "sim_unit.o";

// Definitions come after the prelude, which therefore holds whatever they are.
std::string unit_text(const BuildRequest& request, const RewrittenFile& source) {
  std::string text = "#include <sim/unit.h>\n";
  for (const std::string& definition : request.definitions) {
    const std::size_t equals = definition.find('=');
    text += fmt::format("#define {} {}\n", definition.substr(0, equals),
                        equals == std::string::npos ? "1" : definition.substr(equals + 1));
  }
  return fmt::format("{}#include \"{}\"\n{}\n", text, source.name, request.epilogue);
}

Prelude prelude_for(const std::vector<RewrittenFile>& files) {
  for (const RewrittenFile& file : files) {
    for (const std::string& header : included_headers(file.source)) {
      if (header == "vector" || header == "iostream" || header == "algorithm") {
        return Prelude::kContainers;
      }
    }
  }
  return Prelude::kCuda;
}

workbook::Outcome compile(const Compiler& compiler, const BuildRequest& request,
                          const std::vector<RewrittenFile>& files) {
  Arguments arguments = compiler.compile_flags() + prelude_flags(compiler, prelude_for(files)) +
                        Arguments{"-iquote", files.front().original.parent_path()};
  for (const fs::path& folder : request.include_folders) {
    arguments = arguments + Arguments{"-I", fs::absolute(folder)};
  }
  arguments = arguments + Arguments{"-c", kUnit, "-o", kObject};
  workbook::Outcome outcome = compiler.run(arguments, request.scratch, request.limits);

  // Device functions are inlined by force, which cannot be done to one that calls itself.
  if (!outcome.succeeded() && outcome.output.find("'always_inline'") != std::string::npos) {
    arguments.emplace_back("-DSIM_KEEP_CALLS");
    outcome = compiler.run(arguments, request.scratch, request.limits);
  }
  return outcome;
}

workbook::Outcome link(const Compiler& compiler, const BuildRequest& request) {
  Arguments arguments = {kObject, "-o", fs::absolute(request.program)};
  for (const fs::path& library : request.libraries) arguments.push_back(fs::absolute(library));
  return compiler.run(arguments + compiler.link_flags(), request.scratch, request.limits);
}

}  // namespace

BuildResult build(const BuildRequest& request) {
  const std::vector<RewrittenFile> files =
      rewrite_program(request.source, {stand_in_folder(), request.include_folders});
  for (const RewrittenFile& file : files) {
    workbook::write_file(request.scratch / file.name, file.text);
  }
  workbook::write_file(request.scratch / kUnit, unit_text(request, files.front()));

  const Compiler compiler = find_compiler();
  const workbook::Outcome compiled = compile(compiler, request, files);
  if (!compiled.succeeded()) return explain_compile_failure(compiled, files);
  const workbook::Outcome linked = link(compiler, request);
  return linked.succeeded() ? BuildResult{} : explain_link_failure(linked, files.front());
}

}  // namespace sim
