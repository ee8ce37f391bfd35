# What every simulated program links with. It is shared because that makes each link far quicker.
workbook_library(sim_runtime SHARED FOLDERS api engine fast memory observers program report)
target_include_directories(sim_runtime PUBLIC ../include)
target_link_libraries(sim_runtime PRIVATE sim_findings fmt::fmt Boost::context)
target_compile_options(sim_runtime PRIVATE -O2 -fvisibility=hidden -fno-plt)

# The program has its own, instrumented, copies of library templates. The runtime must not call them.
if(NOT APPLE)
  target_link_options(sim_runtime PRIVATE LINKER:-Bsymbolic-functions)
endif()

# As one unit it compiles in a third of the time, and the path of an access is inlined throughout.
set_target_properties(sim_runtime PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
