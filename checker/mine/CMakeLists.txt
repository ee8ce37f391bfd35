workbook_library(mine STATIC FOLDERS . LINKS report)
target_link_libraries(checker PRIVATE mine)
