#include "grading/benchmark.hpp"

#include <deque>

#include "base/installation.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "grading/budgets.hpp"
#include "grading/endings.hpp"
#include "grading/examine.hpp"

namespace workbook {
namespace {

constexpr Limits kLimits{std::chrono::minutes(3), std::size_t{16} << 30, std::size_t{16} << 20};

// One entrant on its way through building, timing and judging.
struct Heat {
  Entrant entrant;
  const Problem* problem = nullptr;
  Verdict verdict;
  ScratchFolder scratch;
  Program program;
  std::vector<Timing> timings;  // One for each shape.
  std::vector<BenchRow> rows;

  bool running() const { return verdict.status == Status::kPass; }

  // Takes the next step, unless an earlier one has ended the heat.
  template <typename Step>
  void advance(Step step) {
    if (running()) verdict.attempt(step);
  }
};

void build(Heat& heat) {
  const Exercise& exercise = *heat.entrant.exercise;
  const GpuSearch search = find_gpu(exercise.architecture);
  if (!search.gpu) return want_of_gpu("Only a GPU can be timed", search, heat.verdict);
  heat.verdict.gpu = search.gpu->name;

  const Case signature = make_benchmark(*heat.problem, 0, heat.verdict.seed, 0);
  Recipe recipe{
      load_source(heat.entrant.file), Main::kBenchDriver, &signature, {}, exercise.architecture};
  if (const auto barred = barred_library(exercise, recipe.source.text)) {
    return heat.verdict.fail(*barred);
  }
  if (heat.problem->has_baseline_file()) {
    recipe.baseline = checker_sources() / "problems" / (heat.problem->name + ".baseline.cu");
  }
  heat.program = build_for_gpu(recipe, *search.gpu, heat.scratch);
  if (heat.program.status != BuildStatus::kBuilt) {
    heat.verdict.fail(compile_error(heat.program.message));
  }
}

void time(Heat& heat) {
  for (std::size_t shape = 0; shape < count_benchmarks(*heat.problem); ++shape) {
    const Case c = make_benchmark(*heat.problem, shape, heat.verdict.seed, 0);
    const Timing& timing =
        heat.timings.emplace_back(run_timing(heat.program, c, kLimits, heat.scratch));
    if (const std::optional<std::string> todo = reached_todo(timing.outcome.output)) {
      return heat.verdict.unfinished(*todo);
    }
    if (timing.outcome.succeeded() && !timing.candidate.empty()) continue;
    heat.verdict.shown_case = c.label();
    heat.verdict.output = timing.outcome.output;
    return heat.verdict.fail(early_ending(timing.outcome, kLimits));
  }
}

void judge(Heat& heat, const Ceilings& ceilings) {
  for (std::size_t shape = 0; shape < heat.timings.size(); ++shape) {
    const auto case_in = [&](int round) {
      return make_benchmark(*heat.problem, shape, heat.verdict.seed, round);
    };
    const Case c = case_in(0);
    const TimingJudgement judgement =
        judge_timing(heat.timings[shape], case_in, ceilings, !heat.problem->has_baseline_file());
    if (judgement.failure) {
      heat.verdict.shown_case = c.label();
      return heat.verdict.fail(*judgement.failure);
    }
    const Work work = c.work();
    const double ms = judgement.candidate.ms;
    heat.rows.push_back({.exercise = heat.verdict.exercise,
                         .file = heat.entrant.file,
                         .for_comparison = heat.entrant.for_comparison,
                         .shape = c.label(),
                         .time = judgement.candidate,
                         .baseline = heat.problem->baseline,
                         .baseline_time = judgement.baseline,
                         .baseline_agrees = judgement.baseline_agrees,
                         .rate = work.flops > 0 ? work.flops / ms / 1e9 : work.bytes / ms / 1e6,
                         .unit = work.flops > 0 ? "TFLOP/s" : "GB/s",
                         .ceiling = ceiling_for(c, ceilings)});
  }
}

}  // namespace

BenchReport run_benchmarks(const std::vector<Entrant>& entrants, std::uint64_t seed,
                           const ProgressCallback& progress) {
  std::deque<Heat> heats;
  for (const Entrant& entrant : entrants) {
    Heat& heat = heats.emplace_back();
    heat.entrant = entrant;
    heat.problem = &problem_of(*entrant.exercise);
    heat.verdict = {.file = entrant.file, .exercise = entrant.exercise->name, .seed = seed};
  }
  std::size_t steps_done = 0;
  const auto reporter = [&](const std::string& doing) {
    return [&, doing](std::size_t) { progress(++steps_done, 3 * heats.size() + 1, doing); };
  };

  BenchReport report{.seed = seed};
  const std::optional<Gpu> gpu = find_gpu({}).gpu;
  const ScratchFolder scratch;
  Program ceilings_program;
  const auto build_one = [&](std::size_t i) {
    if (i > 0) return heats[i - 1].advance([&] { build(heats[i - 1]); });
    if (gpu) ceilings_program = build_ceilings(*gpu, scratch);
  };
  in_parallel(heats.size() + 1, build_one, reporter("building"));

  // Nothing else runs while the GPU is being timed.
  if (gpu) {
    report.gpu = gpu->name;
    report.ceilings = measure_ceilings(ceilings_program, scratch);
  }
  for (Heat& heat : heats) {
    reporter("timing " + heat.verdict.exercise)(0);
    heat.advance([&] { time(heat); });
  }

  in_parallel(
      heats.size(),
      [&](std::size_t i) { heats[i].advance([&] { judge(heats[i], report.ceilings); }); },
      reporter("checking the results"));
  for (const Heat& heat : heats) {
    if (heat.running()) {
      report.rows.insert(report.rows.end(), heat.rows.begin(), heat.rows.end());
    } else {
      report.refused.push_back(heat.verdict);
    }
  }
  return report;
}

}  // namespace workbook
