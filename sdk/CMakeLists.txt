file(GLOB_RECURSE sources CONFIGURE_DEPENDS dialect/*.cc host/*.cc)
target_sources(cubelab_runtime PRIVATE ${sources})
file(GLOB rarely_run host/op/*.cc host/tiling/*.cc)
set_source_files_properties(${rarely_run} host/acl_device.cc host/acl_event.cc host/acl_graph.cc host/acl_prof.cc
                            host/acl_types.cc host/platform_ascendc.cc host/session_capture.cc dialect/cpu_debug.cc
                            TARGET_DIRECTORY cubelab_runtime PROPERTIES COMPILE_OPTIONS "${CUBELAB_UNOPTIMISED}")

# The kernel's side is apart only for its precompiled header, which saves a third of its time.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS ascendc/*.cc cce/*.cc high_level/*.cc lower/*.cc)
add_library(cubelab_calls OBJECT ${sources})
set_target_properties(cubelab_calls PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(cubelab_calls PRIVATE ${PROJECT_SOURCE_DIR} include)
target_link_libraries(cubelab_calls PRIVATE fmt::fmt Boost::boost)
target_precompile_headers(cubelab_calls PRIVATE <numbers> <numeric> ascendc/queue.h high_level/sequence.h)
target_link_libraries(cubelab_runtime PRIVATE cubelab_calls)

add_subdirectory(cmake)
