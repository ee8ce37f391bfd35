// Each program in conformance/ prints what it printed on a GPU, and raises no alarm.

#include <sstream>

#include "building.hpp"

constexpr const char* kConformanceFolder =
    WORKBOOK_SOURCE_DIR "/checker/tests/simulator/toolchain/conformance";

TEST_CASE("the stand-in headers agree with a GPU" * doctest::test_suite("slow")) {
  namespace fs = std::filesystem;
  int programs = 0;
  for (fs::path file : fs::directory_iterator(kConformanceFolder)) {
    if (file.extension() != ".cu") continue;
    ++programs;
    CAPTURE(file);
    Workbench bench;
    std::istringstream printed(bench.output_of(bench.build_file(file)));
    std::istringstream expected(workbook::read_file(file.replace_extension(".expected")));
    std::string line;
    for (std::string wanted; std::getline(expected, wanted);) {
      std::getline(printed, line);
      CHECK(line == wanted);
    }
    CHECK_FALSE(std::getline(printed, line));
    for (const sim::Fault& fault : bench.findings().faults) FAIL_CHECK(sim::describe(fault, false));
  }
  CHECK(programs > 0);
}
