# The runtime that simulated programs link with, and the toolchain that builds them.

add_library(sim_findings STATIC findings.cpp)
target_link_libraries(sim_findings PUBLIC sim_source)

add_subdirectory(runtime)
add_subdirectory(source)
add_subdirectory(intrinsics)
add_subdirectory(toolchain)

workbook_tests(simulator/runtime LINKS sim_toolchain sim_findings)
