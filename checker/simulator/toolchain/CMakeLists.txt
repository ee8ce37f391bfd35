workbook_library(sim_builder STATIC FOLDERS . LINKS sim_source)
target_compile_definitions(
  sim_builder
  PRIVATE SIM_COMPILER="${CMAKE_CXX_COMPILER}"
          SIM_COMPILER_IS_CLANG=$<IF:$<CXX_COMPILER_ID:Clang,AppleClang>,true,false>)

add_executable(simcc simcc/main.cpp)
target_link_libraries(simcc PRIVATE sim_builder)
add_dependencies(simcc sim_intrinsics sim_runtime)

# A build makes its precompiled header when it has to. This only spares the first one the wait.
file(GLOB_RECURSE stand_ins CONFIGURE_DEPENDS ../include/*)
add_custom_command(
  OUTPUT precompiled.stamp
  COMMAND simcc --precompile
  COMMAND "${CMAKE_COMMAND}" -E touch precompiled.stamp
  DEPENDS simcc ${stand_ins}
  COMMENT "Precompiling the stand-in CUDA headers")

# Whatever links with this can call sim::build, and finds all that a build needs.
add_library(sim_toolchain INTERFACE "${CMAKE_CURRENT_BINARY_DIR}/precompiled.stamp")
target_link_libraries(sim_toolchain INTERFACE sim_builder)

workbook_tests(simulator/toolchain LINKS sim_toolchain sim_findings)
