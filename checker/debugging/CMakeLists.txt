workbook_library(debugging STATIC FOLDERS . LINKS base)
target_link_libraries(checker PRIVATE debugging)
