# `cmake --install` and CPack. PREFIX/bin/checker finds the rest in PREFIX/lib/cuda-workbook, which
# is laid out as a checkout is, so the prefix may be moved.

set(home lib/cuda-workbook)
install(TARGETS checker DESTINATION bin)
install(TARGETS workbook_image simulator_driver DESTINATION ${home}/lib)
install(DIRECTORY "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/" DESTINATION ${home}/lib USE_SOURCE_PERMISSIONS
        FILES_MATCHING REGEX "/libsim_(runtime|intrinsics)[^/]*$")
if(TARGET workbook_host)
  install(TARGETS workbook_host DESTINATION ${home}/lib OPTIONAL)
endif()
install(FILES "${STB_INCLUDE_DIR}/stb_image.h" "${STB_INCLUDE_DIR}/stb_image_write.h" DESTINATION ${home}/stb)

if(EXISTS "${PROJECT_SOURCE_DIR}/exercises")
  # `init` knows what belongs in a workbook, and where to find starters that nobody has edited.
  install(CODE "set(stage [[${PROJECT_BINARY_DIR}/install_stage]])")
  install(CODE [[
    file(REMOVE_RECURSE "${stage}")
    execute_process(COMMAND "$<TARGET_FILE:checker>" init "${stage}" --with-checker OUTPUT_QUIET
                    COMMAND_ERROR_IS_FATAL ANY)]])
  install(DIRECTORY "${PROJECT_BINARY_DIR}/install_stage/" DESTINATION ${home} USE_SOURCE_PERMISSIONS
          PATTERN .workbook EXCLUDE)
  install(CODE [[file(REMOVE_RECURSE "${stage}")]])
else()
  install(DIRECTORY checker common DESTINATION ${home} USE_SOURCE_PERMISSIONS)
endif()

set(scripts checker/cli/completion)
install(FILES ${scripts}/checker.bash DESTINATION share/bash-completion/completions RENAME checker)
install(FILES ${scripts}/checker.zsh DESTINATION share/zsh/vendor-completions RENAME _checker)
install(FILES ${scripts}/checker.fish DESTINATION share/fish/vendor_completions.d)

set(CPACK_PACKAGE_NAME cuda-workbook)
set(CPACK_PACKAGE_VENDOR "CUDA Workbook")
set(CPACK_PACKAGE_CONTACT "The CUDA Workbook authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "A course in CUDA C++, with a checker that needs no GPU")
set(CPACK_PACKAGE_DESCRIPTION "Start with: checker init my-workbook")
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE
                                                WORLD_READ WORLD_EXECUTE)
set(CPACK_GENERATOR TGZ)
if(EXISTS /etc/debian_version)
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION education)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "g++, binutils")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "bubblewrap, gdb")
include(CPack)
