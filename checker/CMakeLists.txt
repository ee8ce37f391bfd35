workbook_library(base STATIC FOLDERS base LINKS fmt::fmt)

add_library(test_main STATIC EXCLUDE_FROM_ALL tests/main.cpp)
target_compile_options(test_main PRIVATE -O0)
target_link_libraries(test_main PUBLIC base doctest::doctest)
target_compile_definitions(test_main PUBLIC WORKBOOK_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                            WORKBOOK_BINARY_DIR="${PROJECT_BINARY_DIR}")

add_subdirectory(simulator)
