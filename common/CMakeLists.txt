# The parts of common that are compiled ahead, with optimisation, rather than included.

add_library(workbook_image STATIC image.cpp)
target_include_directories(workbook_image PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(workbook_image PRIVATE stb workbook_settings)
target_compile_options(workbook_image PRIVATE -O2)
target_compile_definitions(workbook_image PRIVATE WORKBOOK_ROOT="${PROJECT_SOURCE_DIR}")
set_target_properties(workbook_image PROPERTIES CXX_STANDARD 17) # As the nvcc lines compile it.
