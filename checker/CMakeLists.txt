workbook_library(base STATIC FOLDERS base LINKS fmt::fmt)
set_property(
  SOURCE base/installation.cpp
  PROPERTY COMPILE_DEFINITIONS WORKBOOK_CHECKOUT="${PROJECT_SOURCE_DIR}"
           WORKBOOK_BUILD="${PROJECT_BINARY_DIR}" WORKBOOK_STB="${STB_INCLUDE_DIR}"
           WORKBOOK_VERSION="${PROJECT_VERSION}")

add_library(test_main STATIC EXCLUDE_FROM_ALL tests/main.cpp)
target_compile_options(test_main PRIVATE -O0)
target_link_libraries(test_main PUBLIC base doctest::doctest)
target_compile_definitions(test_main PUBLIC WORKBOOK_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                            WORKBOOK_BINARY_DIR="${PROJECT_BINARY_DIR}")

add_subdirectory(simulator)

# An object library, or the linker would drop problems that nothing refers to by name.
workbook_library(problem_kit STATIC FOLDERS problems/kit LINKS base)
workbook_library(problems OBJECT FOLDERS problems LINKS problem_kit)
target_precompile_headers(problems PRIVATE problems/problem.hpp)
workbook_tests(common LINKS workbook_image)
target_include_directories(common_tests PRIVATE tests/common/stub)

# What a learner's file is linked with on the simulator. For a GPU, nvcc compiles it each time.
add_library(simulator_driver STATIC driver/check_main.cpp driver/platform_simulator.cpp)
target_link_libraries(simulator_driver PRIVATE workbook_settings)
target_include_directories(simulator_driver PRIVATE simulator/include)

target_link_libraries(base PUBLIC Threads::Threads)
workbook_library(course STATIC FOLDERS course LINKS base sim_source)
target_link_libraries(course PRIVATE tomlplusplus::tomlplusplus nlohmann_json::nlohmann_json)

workbook_library(backends STATIC FOLDERS backends LINKS course problem_kit sim_findings sim_toolchain
                                                        ${CMAKE_DL_LIBS})
add_dependencies(backends simulator_driver workbook_image)

workbook_library(grading STATIC FOLDERS grading verify LINKS backends)
workbook_library(report STATIC FOLDERS report LINKS grading)
target_link_libraries(report PRIVATE nlohmann_json::nlohmann_json)

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(checker ${cli_sources})
target_link_libraries(checker PRIVATE report problems CLI11::CLI11)

# A folder with a CMakeLists.txt of its own adds itself to the checker.
file(GLOB parts CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */CMakeLists.txt)
list(TRANSFORM parts REPLACE "/.*" "")
list(REMOVE_ITEM parts simulator)
foreach(part IN LISTS parts)
  add_subdirectory(${part})
endforeach()

workbook_python_tests()
workbook_tests(base LINKS base)
workbook_tests(problems LINKS problems problem_kit)
workbook_tests(course LINKS course)
workbook_tests(grading LINKS report problems)
workbook_tests(cli LINKS nlohmann_json::nlohmann_json)
add_dependencies(cli_tests checker)

# The first of these reads no starter and no lecture program, which a learner may have edited.
add_test(NAME solutions COMMAND checker verify --solutions-only saxpy transpose reduce_sum softmax
                                saxpy_wide)
add_test(NAME course COMMAND checker verify --seed 1 --mutants 4)
set_tests_properties(solutions course PROPERTIES RESOURCE_LOCK gpu)
set_tests_properties(course PROPERTIES LABELS slow PROCESSORS 16 TIMEOUT 3000)
