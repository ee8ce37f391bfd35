workbook_library(base STATIC FOLDERS base LINKS fmt::fmt)

add_library(test_main STATIC EXCLUDE_FROM_ALL tests/main.cpp)
target_compile_options(test_main PRIVATE -O0)
target_link_libraries(test_main PUBLIC base doctest::doctest)
target_compile_definitions(test_main PUBLIC WORKBOOK_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                            WORKBOOK_BINARY_DIR="${PROJECT_BINARY_DIR}")

add_subdirectory(simulator)

# An object library, or the linker would drop problems that nothing refers to by name.
workbook_library(problem_kit STATIC FOLDERS problems/kit LINKS base)
workbook_library(problems OBJECT FOLDERS problems LINKS problem_kit)
target_precompile_headers(problems PRIVATE problems/problem.hpp)
workbook_tests(common LINKS workbook_image)
target_include_directories(common_tests PRIVATE tests/common/stub)
