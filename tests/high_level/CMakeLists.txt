file(GLOB sources CONFIGURE_DEPENDS *_test.cc)
cubelab_add_test(high_level_test ${sources})
target_precompile_headers(high_level_test PRIVATE <gmock/gmock.h> <random>)
