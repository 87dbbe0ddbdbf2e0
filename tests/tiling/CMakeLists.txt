cubelab_add_test(tiling_test tiling_test.cc)
target_include_directories(tiling_test PRIVATE ${PROJECT_SOURCE_DIR}/library)
