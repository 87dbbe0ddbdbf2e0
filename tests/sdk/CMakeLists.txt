file(GLOB sources CONFIGURE_DEPENDS *_test.cc)
cubelab_add_test(sdk_test ${sources})
target_precompile_headers(sdk_test PRIVATE <gmock/gmock.h> <random>)
