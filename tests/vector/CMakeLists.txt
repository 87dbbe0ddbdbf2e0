file(GLOB sources CONFIGURE_DEPENDS *_test.cc)
cubelab_add_test(vector_test ${sources})
target_compile_definitions(vector_test PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_precompile_headers(vector_test PRIVATE <gmock/gmock.h> <random>)
