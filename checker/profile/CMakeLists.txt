workbook_library(profile STATIC FOLDERS . LINKS report)
target_link_libraries(profile PRIVATE nlohmann_json::nlohmann_json)
target_link_libraries(checker PRIVATE profile)
