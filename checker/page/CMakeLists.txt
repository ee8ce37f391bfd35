workbook_library(page STATIC FOLDERS . LINKS report results)
target_link_libraries(page PRIVATE nlohmann_json::nlohmann_json)
target_link_libraries(checker PRIVATE page)
