workbook_library(doctor STATIC FOLDERS . LINKS profile classroom debugging)
target_link_libraries(doctor PRIVATE nlohmann_json::nlohmann_json)
target_link_libraries(checker PRIVATE doctor)
