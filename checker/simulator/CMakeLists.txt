# The runtime that simulated programs link with, and the toolchain that builds them.

add_subdirectory(source)
add_subdirectory(intrinsics)
add_subdirectory(toolchain)
