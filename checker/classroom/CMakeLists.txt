workbook_library(classroom STATIC FOLDERS . LINKS report providers)
target_link_libraries(classroom PRIVATE nlohmann_json::nlohmann_json)
target_link_libraries(checker PRIVATE classroom)
