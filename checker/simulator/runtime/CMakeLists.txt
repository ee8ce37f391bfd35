# What every simulated program links with. It is shared because that makes each link far quicker.
workbook_library(sim_runtime SHARED FOLDERS api engine memory observers program report)
target_include_directories(sim_runtime PUBLIC ../include)
target_link_libraries(sim_runtime PRIVATE sim_findings fmt::fmt Boost::context)
target_compile_options(sim_runtime PRIVATE -O2 -fvisibility=hidden -fno-plt)

# As one unit it compiles in a third of the time, and the path of an access is inlined throughout.
set_target_properties(sim_runtime PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
