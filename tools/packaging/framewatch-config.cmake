# Gives framewatch::client, the shared library, and framewatch::client_static.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
include("${CMAKE_CURRENT_LIST_DIR}/framewatch-targets.cmake")
