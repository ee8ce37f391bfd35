// The faults of Hopper's units, and the card that -arch names.

#include <fmt/format.h>

#include <utility>

#include "support/text.hpp"
#include "tests/simulator/workbench.hpp"

namespace {

using sim::compiler::BuildStatus;

constexpr workbook::Architecture kHopper{90, true};
constexpr const char* kPlanted = WORKBOOK_SOURCE_DIR "/checker/tests/simulator/hopper/planted.cu";

struct Planted {
  const char* name;
  const char* kind;
  const char* words;
};

constexpr Planted kFaults[] = {
    {"no_init", "uninitialized", "the mbarrier shared.full[0] is not initialised"},
    {"no_init_barrier", "race", "shared.full[0] may not be initialised yet"},
    {"no_init_fence", "race", "shared.full[0] may not be initialised yet"},
    {"no_wait", "race", "a TMA copy that writes shared.a[1] is not waited for"},
    {"stale_phase", "race", "a wait for the wrong phase of shared.full[0]"},
    {"first_phase", "barrier", "has had 0 of the"},
    {"few_bytes", "race", "expects 8192 bytes, but its copies bring at least 12288"},
    {"many_bytes", "barrier", "expects 24576 bytes, but its copies bring 16384"},
    {"many_arrivals", "barrier", "has had 2 of the 3 arrivals"},
    {"few_arrivals", "race", "Does that mbarrier count every reader"},
    {"all_arrive", "barrier", "too many arrivals at shared.empty[0]"},
    {"no_empty_wait", "race", "phase 0 of shared.full[0] is not waited for"},
    {"early_release", "race", "a wgmma that reads shared.a[0] is not waited for"},
    {"no_wgmma_fence", "race", "its first wgmma with no fence"},
    {"late_zeros", "race", "with no fence since"},
    {"no_commit", "race", "Call wgmma.commit_group"},
    {"early_sums", "race", "the sums of a wgmma are not waited for"},
    {"wait_one", "race", "the sums of a wgmma are not waited for"},
    {"unset_sums", "uninitialized", "sums[0], which has no value yet"},
    {"three_warps", "barrier", "not every warp of a warpgroup reaches a wgmma"},
    {"no_proxy_fence", "race", "a store to shared.c is not fenced"},
    {"no_store_barrier", "race", "shared.c"},
    {"early_reuse", "race", "a TMA copy that reads shared.c is not waited for"},
    {"no_store_wait", "use-after-free", "a TMA store that reads it, which is not waited for"},
    {"early_read_back", "race", "a TMA store to c is not waited for"},
    {"no_tail", "use-after-free", "arrived at shared.empty["},
    {"misaligned", "misaligned", "16 bytes past a multiple of 128"},
    {"overrun", "out-of-bounds", "out-of-bounds write"},
    {"unfenced_tile", "race", "a store to shared.a[0] is not fenced"},
    {"greedy", "launch", "a wait for registers never ends"},
};

sim::api::SimulatedRun run_with(const Workbench& bench, const char* argument) {
  workbook::Command command = bench.command();
  command.argv.emplace_back(argument);
  return sim::api::run_simulated(command, bench.request.scratch, {});
}

bool is_marked(const sim::Fault& fault, const std::string& name) {
  if (fault.file != kPlanted) return false;
  const std::string line =
      workbook::split_lines(workbook::read_file(kPlanted)).at(fault.line - 1) + ' ';
  return mentions(line, "// <--") && mentions(line.substr(line.find("// <--")), ' ' + name + ' ');
}

sim::compiler::BuildResult build_for(Workbench& bench, workbook::Architecture card,
                                     std::string_view text) {
  bench.request.architecture = card;
  return bench.build(text);
}

}  // namespace

TEST_SUITE_BEGIN("slow");

TEST_CASE("each fault that is planted in a TMA and wgmma product is named on its line") {
  bool is_first_clang = true;
  under_each_clang([&] {
    Workbench bench;
    bench.request.architecture = kHopper;
    bench.request.mode = sim::compiler::Mode::kFaultsOnly;
    const sim::compiler::BuildResult built = bench.build_file(kPlanted);
    REQUIRE_MESSAGE(built.status == BuildStatus::kBuilt, built.message);
    const sim::api::SimulatedRun right = run_with(bench, "none");
    CHECK(right.outcome.output == "OK\n");
    CHECK(describe_all(right.findings) == "");

    // The later clang gets a sample, since each run takes a third of a second.
    const std::size_t step = std::exchange(is_first_clang, false) ? 1 : 4;
    for (std::size_t i = 0; i < std::size(kFaults); i += step) {
      const Planted& planted = kFaults[i];
      const sim::Findings findings = run_with(bench, planted.name).findings;
      const bool is_named = findings.faults.size() == 1 &&
                            findings.faults[0].severity == sim::Severity::kError &&
                            sim::name(findings.faults[0].kind) == planted.kind &&
                            is_marked(findings.faults[0], planted.name) &&
                            mentions(describe_all(findings), planted.words);
      CHECK_MESSAGE(is_named, fmt::format("{}:\n{}", planted.name, describe_all(findings)));
    }
  });
}

TEST_CASE("a warp waits for its lane that waits on an mbarrier") {
  Workbench bench;
  REQUIRE(build_for(bench, kHopper, R"(
    #include "ptx/mbarrier.cuh"
    __global__ void relay(bool arrives) {
      __shared__ Mbarrier gate;
      if (threadIdx.x == 0) mbarrier_init(&gate, 1);
      __syncthreads();
      if (threadIdx.x == 5) mbarrier_wait(&gate, 0);
      __syncwarp();
      if (threadIdx.x == 32 && arrives) mbarrier_arrive(&gate);
    }
    int main(int, char** argv) { relay<<<1, 64>>>(*argv[1] == 'y'); })")
              .status == BuildStatus::kBuilt);
  CHECK(describe_all(run_with(bench, "yes").findings) == "");
  CHECK(mentions(describe_all(run_with(bench, "no").findings), "has had 0 of the 1 arrival"));
}

TEST_CASE("the card has the limits of its architecture") {
  constexpr const char* kProgram = R"(
    __global__ void say() {
    #ifdef __CUDA_ARCH__
      printf("%d ", __CUDA_ARCH__);
    #endif
    }
    int main() {
      say<<<1, 1>>>();
      cudaDeviceSynchronize();
      cudaDeviceProp card;
      cudaGetDeviceProperties(&card, 0);
      const auto error = cudaFuncSetAttribute(say, cudaFuncAttributeMaxDynamicSharedMemorySize, 200 << 10);
      printf("%d.%d %zu %d", card.major, card.minor, card.sharedMemPerBlockOptin >> 10, error);
    })";
  Workbench bench;
  bench.request.mode = sim::compiler::Mode::kFaultsOnly;
  CHECK(bench.output_of(build_for(bench, {}, kProgram)) == "800 8.0 227 0");
  CHECK(bench.output_of(build_for(bench, {86}, kProgram)) == "860 8.6 99 1");
  CHECK(bench.output_of(build_for(bench, kHopper, kProgram)) == "900 9.0 227 0");
}

TEST_CASE("what the card lacks does not compile") {
  const auto refusal = [](workbook::Architecture card, const char* kernel) {
    Workbench bench;
    const sim::compiler::BuildResult built =
        build_for(bench, card, fmt::format("int main() {{}}\n{}\n", kernel));
    CHECK(built.status == BuildStatus::kCompileError);
    CHECK(mentions(built.message, "mine.cu:2: error: "));
    return built.message;
  };
  CHECK(mentions(
      refusal({90}, R"(__global__ void k() { asm volatile("wgmma.fence.sync.aligned;"); })"),
      "wgmma.fence.sync.aligned needs sm_90a, and this program is built for sm_90"));
  CHECK(mentions(refusal({75}, "__global__ void k(int* p) { *p = __reduce_add_sync(1, *p); }"),
                 "needs sm_80"));
  CHECK(mentions(refusal({89}, "__global__ void __cluster_dims__(2) k() {}"),
                 "__cluster_dims__ needs sm_90"));
}

TEST_CASE("wrong clusters and tensor maps are refused, with the reason") {
  Workbench bench;
  REQUIRE(build_for(bench, kHopper, R"(
    #include "cluster_launch.cuh"
    #include "ptx/tma.cuh"
    __global__ void __cluster_dims__(2) pair() {}
    __global__ void any() {}
    __global__ void by_value(CUtensorMap map) {
      __shared__ __align__(1024) char box[1024];
      __shared__ Mbarrier full;
      mbarrier_init(&full, 1);
      mbarrier_publish();
      mbarrier_arrive_expect(&full, sizeof box);
      tma_load(box, &map, &full, 0, 0);
      mbarrier_wait(&full, 0);
    }
    int main(int, char** argv) {
      __nv_bfloat16* data;
      cudaMalloc(&data, 1024);
      if (*argv[1] == 'g') pair<<<3, 1>>>();
      if (*argv[1] == 'l') launch_in_clusters(any, dim3(1, 16), 1, nullptr);
      if (*argv[1] == 's') make_tensor_map(data, 8, 12, 8);
      if (*argv[1] == 'v') by_value<<<1, 1>>>(make_tensor_map(data, 8, 64, 8));
      cudaFree(data);
    })")
              .status == BuildStatus::kBuilt);
  const auto words = [&](const char* mistake) {
    return describe_all(run_with(bench, mistake).findings);
  };
  CHECK(mentions(words("grid"), "the grid of 3 x 1 x 1 is not a whole number of them"));
  CHECK(mentions(words("large"), "the most is 8"));
  CHECK(mentions(words("stride"), "globalStrides[0] is 24"));
  CHECK(mentions(words("value"), "a tensor map in local memory"));
}

TEST_CASE("the TMA may not refill what threads read, after only an mbarrier") {
  Workbench bench;
  REQUIRE(build_for(bench, kHopper, R"(
    #include "ptx/tma.cuh"
    __device__ float4 source[2][32], sums[32];
    __global__ void refill(char way) {
      __shared__ float4 stage[32];
      __shared__ Mbarrier full, empty;
      if (threadIdx.x == 0) mbarrier_init(&full, 1), mbarrier_init(&empty, 32), mbarrier_publish();
      __syncthreads();
      for (int step = 0; step < 2; ++step) {
        if (threadIdx.x == 32) {
          mbarrier_wait(&empty, step - 1);
          if (way == 'p') fence_async_proxy();
          mbarrier_arrive_expect(&full, sizeof(stage));
          tma_load_bytes(stage, source[step], sizeof(stage), &full);
        } else if (threadIdx.x < 32) {
          mbarrier_wait(&full, step);
          sums[threadIdx.x].x += stage[threadIdx.x].x;
          if (way == 'c') fence_async_proxy();
          mbarrier_arrive(&empty);
        }
        if (way == 'b') __syncthreads();
      }
    }
    int main(int, char** argv) { refill<<<1, 64>>>(*argv[1]); })")
              .status == BuildStatus::kBuilt);
  for (const char* way : {"producer fences", "consumers fence", "barrier"}) {
    CHECK(describe_all(run_with(bench, way).findings) == "");
  }
  const sim::Findings findings = run_with(bench, "nothing").findings;
  REQUIRE(findings.faults.size() == 1);
  CHECK(findings.faults[0].severity == sim::Severity::kWarning);
  CHECK(mentions(describe_all(findings), "a TMA copy can overtake a load from stage"));
}

TEST_CASE("the solutions that run on older cards are right where they use Hopper's features") {
  Workbench bench;
  bench.request.architecture = {90};
  bench.request.include_folders.emplace_back(WORKBOOK_SOURCE_DIR "/solutions");
  const sim::api::SimulatedRun run =
      bench.run(bench.build_file(WORKBOOK_SOURCE_DIR "/checker/tests/simulator/hopper/tuned.cu"));
  CHECK(run.outcome.output == "0.5 0 0.5\n0.5 0 0.5\n64 0 -64\n-2560 -2560\n");
  CHECK(describe_all(run.findings) == "");
  std::string blocks;
  for (const auto& kernel : run.findings.kernels)
    blocks += fmt::format("{} ", kernel.counts[sim::Count::kBlocks]);
  CHECK(blocks == "8 9 8 1 ");
}

TEST_CASE("attention_paged's shares have every token once, whatever the lengths are") {
  Workbench bench;
  CHECK(bench.output_of(bench.build_file(WORKBOOK_SOURCE_DIR
                                         "/checker/tests/simulator/hopper/shares.cu")) == "60\n");
}

TEST_SUITE_END();
