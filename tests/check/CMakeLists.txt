cubelab_add_test(check_test documented_use_test.cc byte_extent_test.cc garbage_test.cc layout_test.cc race_test.cc rules_test.cc
    documented_range_test.cc leftovers_test.cc long_function_test.cc new_check_test.cc poll_test.cc vector_garbage_test.cc)
target_precompile_headers(check_test REUSE_FROM sdk_test)
