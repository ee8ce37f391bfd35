#include <fmt/core.h>

#include <algorithm>

#include "backends/installation.hpp"
#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/options.hpp"
#include "course/course.hpp"
#include "grading/program_run.hpp"
#include "report/json.hpp"
#include "report/verdict_text.hpp"

namespace workbook {
namespace {

// The case asked for, counting from 1; else the measured one; else a small one with a ragged edge.
std::size_t case_to_run(const Exercise& exercise, std::optional<std::uint64_t> asked) {
  const std::vector<Case> cases = make_cases(problem_of(exercise), 0);
  if (asked && (*asked < 1 || *asked > cases.size())) {
    throw UsageError(fmt::format("the cases of {} go from 1 to {}", exercise.name, cases.size()));
  }
  if (asked) return *asked - 1;
  const auto measured = std::find_if(cases.begin(), cases.end(), std::mem_fn(&Case::measured));
  return measured != cases.end() ? measured - cases.begin() : cases.size() / 2;
}

fs::path program_named(const Course& course, const std::string& name) {
  if (const LectureProgram* program = course.find_program(name)) return program->file;
  if (fs::is_regular_file(name)) return fs::absolute(name).lexically_normal();

  std::vector<std::string> names;
  names.reserve(course.programs.size() + course.exercises.size());
  for (const LectureProgram& program : course.programs) names.push_back(program.name);
  for (const Exercise& exercise : course.exercises) names.push_back(exercise.name);
  const std::optional<std::string> nearest = nearest_word(fs::path(name).stem().string(), names);
  throw UsageError(fmt::format("there is no file, lecture program or exercise named \"{}\".{}",
                               name, nearest ? fmt::format(" Did you mean {}?", *nearest) : ""));
}

}  // namespace

int run_command(CommandLine& line) {
  std::string name;
  std::optional<std::uint64_t> case_number;
  std::vector<std::string> arguments;
  line.positional("NAME", name, "A .cu file, a lecture program or an exercise");
  BackendOption backend(line);
  TimeLimitOption time_limit(line);
  JsonOption json(line);
  FileOption file(line);
  SeedOption seed(line);
  line.number("--case", case_number, "Which case of an exercise to run, counting from 1");
  line.after_dashes(arguments);
  line.parse();
  if (name.empty()) throw UsageError("say what to run, as in: ./workbook run vecadd");

  const Course course = load_course(workbook_home());
  const std::chrono::seconds limit = time_limit.or_else(ProgramSettings{}.time_limit);
  if (const Exercise* exercise = course.find_exercise(name)) {
    if (!arguments.empty()) throw UsageError("an exercise takes no arguments; choose with --case");
    file.validate(1);
    const Verdict verdict =
        check_exercise(*exercise, file.file_for(*exercise),
                       {backend.choice(), seed.seed(), limit, case_to_run(*exercise, case_number)});
    json.terminal().write(describe_check(verdict, Detail::kVerbose, json.terminal()));
    json.write(run_json(verdict, static_cast<int>(verdict.status)));
    return static_cast<int>(verdict.status);
  }

  const fs::path program = program_named(course, name);
  if (file.given() || case_number)
    throw UsageError("--solution, --file and --case are for exercises");
  const ProgramVerdict verdict = run_program(
      program,
      {backend.choice(), arguments, limit, json.takes_stdout() ? Echo::kStderr : Echo::kStdout});
  const Terminal terminal(stderr);  // stdout is the program's.
  terminal.write(describe_run(verdict, terminal));
  json.write(run_json(verdict, verdict.exit_code));
  return verdict.exit_code;
}

}  // namespace workbook
