cubelab_add_test(vector_test addressing_test.cc arithmetic_test.cc high_level_test.cc manual_test.cc multiply_add_test.cc
    rearrange_test.cc register_access_test.cc register_arithmetic_test.cc register_cast_test.cc register_gather_test.cc
    register_stream_test.cc table_test.cc)
target_compile_definitions(vector_test PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_precompile_headers(vector_test PRIVATE <gmock/gmock.h> <random>)
