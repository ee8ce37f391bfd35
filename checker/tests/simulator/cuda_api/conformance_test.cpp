// Each program in conformance/ prints what it printed on a GPU. It raises no alarm either, unless
// it is about errors.

#include <sstream>

#include "tests/simulator/workbench.hpp"

namespace {

namespace fs = std::filesystem;

constexpr const char* kConformanceFolder =
    WORKBOOK_SOURCE_DIR "/checker/tests/simulator/cuda_api/conformance";

// A folder is one program, and is built as record.sh builds it.
sim::compiler::BuildResult build_program(Workbench& bench, const fs::path& program) {
  if (!fs::is_directory(program)) return bench.build_file(program);
  for (const fs::directory_entry& file : fs::directory_iterator(program)) {
    if (file.is_regular_file() && file.path().stem() != "main") {
      bench.request.other_sources.push_back(file);
    }
  }
  bench.request.include_folders = {program / "include"};
  bench.request.definitions = {"COUNT=8"};
  return bench.build_file(program / "main.cpp");
}

void check_lines(const std::string& output, const fs::path& recording) {
  std::istringstream printed(output);
  std::istringstream expected(workbook::read_file(recording));
  std::string line;
  for (std::string wanted; std::getline(expected, wanted);) {
    std::getline(printed, line);
    CHECK(line == wanted);
  }
  CHECK_FALSE(std::getline(printed, line));
}

void check_program(const fs::path& program, sim::compiler::Mode mode) {
  CAPTURE(program);
  Workbench bench;
  bench.request.mode = mode;
  const bool is_for_hopper = program.filename().string().starts_with("hopper_");
  if (is_for_hopper) bench.request.architecture = {90, true};
  const sim::api::SimulatedRun run = bench.run(build_program(bench, program));
  CHECK_MESSAGE(run.outcome.succeeded(), run.outcome.output);
  check_lines(run.outcome.output, fs::path(program).replace_extension(".expected"));
  if (program.stem() == "hopper_boxes") {
    CHECK(run.findings.faults.size() == 1);
    CHECK(
        mentions(describe_all(run.findings), "warning: a swizzled box starts inside its pattern"));
  } else if (program.stem() == "intrinsics") {  // Its one thread writes each function's arguments.
    CHECK(run.findings.faults.size() == 1);
    CHECK(mentions(describe_all(run.findings), "warning: __ldg reads what every_function has"));
  } else if (!program.filename().string().starts_with("errors_")) {
    CHECK(describe_all(run.findings) == "");
  }
}

}  // namespace

TEST_CASE("each conformance program prints what it printed on a GPU" *
          doctest::test_suite("slow")) {
  bool is_first_clang = true;
  under_each_clang([&] {
    int programs = 0;
    for (const fs::path& program : fs::directory_iterator(kConformanceFolder)) {
      if (program.extension() != ".cu" && !fs::is_directory(program)) continue;
      // These are long, and are about instructions that any clang passes through unchanged.
      const bool is_all_inline_ptx = program.stem() == "hopper_tiles" ||
                                     program.stem() == "hopper_fragments" ||
                                     program.stem() == "hopper_boxes";
      if (is_all_inline_ptx && !is_first_clang) continue;
      ++programs;
      check_program(program, sim::compiler::Mode::kFaultsOnly);
    }
    CHECK(programs > 0);
    is_first_clang = false;
  });
}

// Only a fast run shows what the optimised build computes.
TEST_CASE("the conformance programs about device code print the same under --fast" *
          doctest::test_suite("slow")) {
  for (const char* name :
       {"atomics.cu", "groups.cu", "half.cu", "heap.cu", "integers.cu", "hopper_clusters.cu",
        "language.cu", "math.cu", "printing.cu", "several_files", "warps.cu"}) {
    check_program(fs::path(kConformanceFolder) / name, sim::compiler::Mode::kFast);
  }
}

TEST_CASE("two files may each launch a static kernel of one name" * doctest::test_suite("slow")) {
  Workbench bench;
  workbook::write_file(bench.folder / "other.cu", R"(
    static __global__ void say() { printf("other "); }
    void other() { cudaLaunchKernel((void*)say, 1, 1, nullptr); })");
  bench.request.other_sources = {bench.folder / "other.cu"};
  CHECK(bench.output_of(bench.build(R"(
    static __global__ void say() { printf("own"); }
    void other();
    int main() {
      other();
      cudaLaunchKernel((void*)say, 1, 1, nullptr);
      return cudaDeviceSynchronize();
    })")) == "other own");
}

// No toolkit has both forms, so these are held against the forms that were recorded.
TEST_CASE("CUDA 12's forms of calls do what CUDA 13's do" * doctest::test_suite("slow")) {
  Workbench bench;
  bench.request.include_folders = {kConformanceFolder};
  CHECK(bench.output_of(bench.build(R"(#include "graphs.cuh"
    int main() {
      int *number, place;
      MUST(cudaMallocManaged(&number, 4));
      MUST(cudaMemAdvise(number, 4, cudaMemAdviseSetPreferredLocation, cudaCpuDeviceId));
      MUST(cudaMemRangeGetAttribute(&place, 4, cudaMemRangeAttributePreferredLocation, number, 4));
      printf("%d ", place);
      MUST(cudaMemPrefetchAsync(number, 4, 0));
      MUST(cudaMemRangeGetAttribute(&place, 4, cudaMemRangeAttributeLastPrefetchLocation, number, 4));

      cudaGraph_t graph = new_graph();
      cudaGraphNode_t first = add_append(graph, nullptr, number, 1), from, to;
      cudaGraphNode_t second = add_append(graph, first, number, 2);
      cudaGraphExec_t executable = instantiate(graph);
      MUST(cudaGraphRemoveDependencies(graph, &first, &second, 1));
      MUST(cudaGraphAddDependencies(graph, &second, &first, 1));
      size_t count = 1;
      MUST(cudaGraphGetEdges(graph, &from, &to, &count));
      cudaGraphExecUpdateResult result;
      cudaGraphExecUpdate(executable, graph, &to, &result);
      printf("%d %d %d %d", place, from == second, result, result_of(instantiate(graph), number));
      MUST(cudaThreadSynchronize());
      return cudaFree(number);
    })")) == "-1 0 1 2 21");
}
