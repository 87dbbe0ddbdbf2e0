add_library(recording_launcher OBJECT recording_launcher.cc)
target_include_directories(recording_launcher PRIVATE ${PROJECT_SOURCE_DIR})
set_target_properties(recording_launcher PROPERTIES POSITION_INDEPENDENT_CODE ON)

add_library(test_workspace STATIC workspace.cc)
target_compile_options(test_workspace PRIVATE -O0)
target_compile_definitions(test_workspace PRIVATE PREFIX="${PROJECT_BINARY_DIR}"
                           RECORDING_LAUNCHER="$<TARGET_OBJECTS:recording_launcher>")
target_link_libraries(test_workspace PUBLIC cubelab_driver GTest::gmock)
add_dependencies(test_workspace recording_launcher cubelab-c++ cubelab)

file(GLOB sources CONFIGURE_DEPENDS *_test.cc)
cubelab_add_test(driver_test ${sources})
target_link_libraries(driver_test PRIVATE test_workspace)
