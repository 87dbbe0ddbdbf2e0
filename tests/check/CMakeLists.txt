file(GLOB sources CONFIGURE_DEPENDS *_test.cc)
cubelab_add_test(check_test ${sources})
target_precompile_headers(check_test REUSE_FROM sdk_test)
