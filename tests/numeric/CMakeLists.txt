cubelab_add_test(numeric_test float16_test.cc small_float_test.cc)
target_compile_definitions(numeric_test PRIVATE SMALL_FLOATS_REFERENCE="${CMAKE_CURRENT_SOURCE_DIR}/small_floats.txt")
