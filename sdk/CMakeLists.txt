file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
target_sources(cubelab_runtime PRIVATE ${sources})
add_subdirectory(cmake)
