cubelab_add_test(vector_test addressing_test.cc arithmetic_test.cc multiply_add_test.cc rearrange_test.cc register_access_test.cc
    register_arithmetic_test.cc register_cast_test.cc register_stream_test.cc)
target_precompile_headers(vector_test PRIVATE <gmock/gmock.h> <random>)
