file(GLOB sources CONFIGURE_DEPENDS *_test.cc)
cubelab_add_test(rules_test ${sources})
target_compile_definitions(rules_test PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_precompile_headers(rules_test REUSE_FROM sdk_test)
