add_library(test_main STATIC EXCLUDE_FROM_ALL main.cpp)
target_compile_options(test_main PRIVATE -O0)
target_link_libraries(test_main PUBLIC base doctest::doctest)
target_compile_definitions(test_main PUBLIC WORKBOOK_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                            WORKBOOK_BINARY_DIR="${PROJECT_BINARY_DIR}")

workbook_tests(common LINKS workbook_image)
target_include_directories(common_tests PRIVATE common/stub)
workbook_python_tests()
workbook_tests(base LINKS base)
workbook_tests(problems LINKS problems problem_kit)
workbook_tests(course LINKS course)
workbook_tests(grading LINKS report problems)
workbook_tests(cli LINKS nlohmann_json::nlohmann_json)
add_dependencies(cli_tests checker)

# The first of these reads no starter and no lecture program, which a learner may have edited.
add_test(NAME solutions COMMAND checker verify --solutions-only saxpy transpose reduce_sum softmax
                                saxpy_wide)
add_test(NAME course COMMAND checker verify --seed 1 --mutants 4)
set_tests_properties(solutions course PROPERTIES RESOURCE_LOCK gpu)
set_tests_properties(course PROPERTIES LABELS slow PROCESSORS 16 TIMEOUT 3000)
