workbook_library(results STATIC FOLDERS . LINKS grading)
target_link_libraries(results PRIVATE nlohmann_json::nlohmann_json)
target_link_libraries(checker PRIVATE results)
