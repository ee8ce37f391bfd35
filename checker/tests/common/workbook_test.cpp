#include "workbook.cuh"

#include <climits>
#include <cmath>
#include <cstdint>

#include "check.cuh"
#include "child.hpp"
#include "options.cuh"

TEST_CASE("cdiv rounds up") {
  CHECK(cdiv(0, 256) == 0);
  CHECK(cdiv(1, 256) == 1);
  CHECK(cdiv(256, 256) == 1);
  CHECK(cdiv(257, 256) == 2);
  static_assert(cdiv(1000, 256) == 4);
}

TEST_CASE("cdiv does not overflow near the type's maximum") {
  CHECK(cdiv(INT_MAX, 256) == 1 << 23);
  CHECK(cdiv(INT_MAX, 1) == INT_MAX);
  CHECK(cdiv(INT_MAX - 1, INT_MAX) == 1);
  CHECK(cdiv(UINT_MAX, 2U) == 1U << 31);
  CHECK(cdiv(INT_MAX, 256U) == 1U << 23);
  CHECK(cdiv(UINT64_MAX, 1024) == uint64_t{1} << 54);
}

TEST_CASE("gpuAssert is silent on success") {
  const Child child = in_child([] { CHECK_CUDA(cudaSuccess); });
  CHECK(child.exit_code == 0);
  CHECK(child.output.empty());
}

TEST_CASE("gpuAssert exits 3 when there is no usable device") {
  for (const cudaError_t code :
       {cudaErrorNoDevice, cudaErrorInsufficientDriver, cudaErrorDevicesUnavailable,
        cudaErrorStubLibrary, cudaErrorSystemDriverMismatch}) {
    check_exit(in_child([&] { gpuAssert(code, "a.cu", 7); }), 3, "a.cu:7: NAME: DESCRIPTION");
  }
}

TEST_CASE("gpuAssert exits 1 on any other error, never with CUDA's code") {
  for (const cudaError_t code :
       {cudaErrorMemoryAllocation, cudaErrorInitializationError, cudaErrorIllegalAddress}) {
    check_exit(in_child([&] { CUDA_ERR(code); }), 1, "workbook_test.cpp:");
  }
}

TEST_CASE("gpuAssert only prints when told not to abort") {
  check_exit(in_child([] { gpuAssert(cudaErrorNoDevice, "a.cu", 7, false); }), 0, "a.cu:7");
}

TEST_CASE("TODO() exits 2 with its place") {
  check_exit(in_child([] { TODO(); }), 2, "workbook_test.cpp:");
}

TEST_CASE("all_close refuses NaN, a value out of tolerance and a wrong length") {
  const auto compare = [](const std::vector<float>& got) {
    return in_child([&] { std::exit(verdict(all_close(got, std::vector{1.0, 2.0}, 0.25))); });
  };
  check_exit(compare({1.0f, 2.25f}), 0, "is right");
  check_exit(compare({1.0f, 2.5f}), 1, "element 1 is 2.5");
  check_exit(compare({NAN, 2.0f}), 1, "element 0");
  check_exit(compare({1.0f}), 1, "1 elements, expected 2");
}

TEST_CASE("size_option takes a whole number within the limit, and nothing else") {
  const auto parse = [](std::string size) {
    std::string program = "vecadd", flag = "--size";
    char* argv[] = {program.data(), flag.data(), size.data()};
    return in_child([&] { std::printf("size %d", size_option(3, argv, {8, 4, 100})); });
  };
  check_exit(parse("100"), 0, "size 100");
  for (const char* size : {"0", "-1", "101", "1e1", "", "99999999999999999999"}) {
    check_exit(parse(size), 64, "from 1 to 100");
  }
}
