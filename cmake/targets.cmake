# The shapes of target that the checker is made of. Sources are found, never listed.

add_library(workbook_settings INTERFACE)
target_include_directories(workbook_settings INTERFACE "${PROJECT_SOURCE_DIR}/checker")
target_compile_options(
  workbook_settings INTERFACE -Wall -Wextra -Wno-missing-field-initializers
                              $<$<BOOL:${WORKBOOK_WERROR}>:-Werror>)

# workbook_library(NAME TYPE FOLDERS folder... [LINKS library...]): every .cpp file in the folders.
function(workbook_library name type)
  cmake_parse_arguments(arg "" "" "FOLDERS;LINKS" ${ARGN})
  list(TRANSFORM arg_FOLDERS APPEND "/*.cpp")
  file(GLOB sources CONFIGURE_DEPENDS ${arg_FOLDERS})
  add_library(${name} ${type} ${sources})
  target_link_libraries(${name} PUBLIC workbook_settings ${arg_LINKS})
endfunction()

# workbook_tests(FOLDER LINKS library...): the doctest program FOLDER_tests, from tests/FOLDER/*.cpp.
# Its suite "slow" runs only under `workbook test --all`.
function(workbook_tests folder)
  cmake_parse_arguments(arg "" "" "LINKS" ${ARGN})
  string(REPLACE "/" "_" name "${folder}_tests")
  file(GLOB sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/checker/tests/${folder}/*.cpp")
  if(NOT sources) # Only a checkout has the tests.
    return()
  endif()
  add_executable(${name} EXCLUDE_FROM_ALL ${sources})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
  target_compile_options(${name} PRIVATE -O0)
  target_link_libraries(${name} PRIVATE test_main ${arg_LINKS})
  add_dependencies(tests ${name})

  add_test(NAME ${name} COMMAND ${name} --test-suite-exclude=slow,gpu)
  foreach(suite slow gpu)
    foreach(source IN LISTS sources)
      file(STRINGS "${source}" mentions REGEX "(test_suite|TEST_SUITE|TEST_SUITE_BEGIN)\\(\"${suite}\"\\)")
      if(mentions)
        add_test(NAME ${name}.${suite} COMMAND ${name} --test-suite=${suite})
        set_tests_properties(${name}.${suite} PROPERTIES LABELS ${suite} SKIP_RETURN_CODE 3)
        if(suite STREQUAL "gpu") # Some of them time the card.
          set_tests_properties(${name}.gpu PROPERTIES RESOURCE_LOCK gpu)
        endif()
        break()
      endif()
    endforeach()
  endforeach()
endfunction()

# A test for each folder of pytest files, which drive whole commands. They are all slow.
function(workbook_python_tests)
  file(GLOB scripts CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/checker/tests"
       "${PROJECT_SOURCE_DIR}/checker/tests/*/test_*.py")
  list(TRANSFORM scripts REPLACE "/.*" "" OUTPUT_VARIABLE folders)
  list(REMOVE_DUPLICATES folders)
  foreach(folder IN LISTS folders)
    add_test(NAME ${folder}.pytest COMMAND "${PROJECT_SOURCE_DIR}/checker/tests/pytest.sh" ${folder})
    set_tests_properties(
      ${folder}.pytest PROPERTIES LABELS slow SKIP_RETURN_CODE 3
                                  ENVIRONMENT "WORKBOOK_BUILD=${PROJECT_BINARY_DIR}")
  endforeach()
  add_dependencies(slow_tests checker simcc)
endfunction()

# What `workbook test` builds, and what it builds with --all.
add_custom_target(tests)
add_custom_target(slow_tests)
add_dependencies(slow_tests tests)
