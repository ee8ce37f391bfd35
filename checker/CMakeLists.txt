workbook_library(base STATIC FOLDERS base LINKS fmt::fmt)
set_property(
  SOURCE base/installation.cpp
  PROPERTY COMPILE_DEFINITIONS WORKBOOK_CHECKOUT="${PROJECT_SOURCE_DIR}"
           WORKBOOK_BUILD="${PROJECT_BINARY_DIR}" WORKBOOK_STB="${STB_INCLUDE_DIR}"
           WORKBOOK_VERSION="${PROJECT_VERSION}")

add_subdirectory(simulator)

# An object library, or the linker would drop problems that nothing refers to by name.
workbook_library(problem_kit STATIC FOLDERS problems/kit LINKS base)
workbook_library(problems OBJECT FOLDERS problems LINKS problem_kit)
target_precompile_headers(problems PRIVATE problems/problem.hpp)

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
list(REMOVE_ITEM parts simulator tests)
foreach(part IN LISTS parts)
  add_subdirectory(${part})
endforeach()

if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/tests")
  add_subdirectory(tests)
endif()
