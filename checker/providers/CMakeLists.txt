workbook_library(providers STATIC FOLDERS . LINKS backends)
target_link_libraries(providers PRIVATE nlohmann_json::nlohmann_json)
target_link_libraries(checker PRIVATE providers)

# Each far machine compiles the agent for itself. This target holds it to our warnings.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  add_library(agent OBJECT EXCLUDE_FROM_ALL agent/agent.cpp)
  target_link_libraries(agent PRIVATE workbook_settings)
  set_target_properties(agent PROPERTIES CXX_STANDARD 17)
  add_dependencies(tests agent)
endif()
