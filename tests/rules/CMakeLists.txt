file(GLOB sources CONFIGURE_DEPENDS *_test.cc)
cubelab_add_test(rules_test ${sources})
target_precompile_headers(rules_test REUSE_FROM sdk_test)
