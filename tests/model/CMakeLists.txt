cubelab_add_test(model_test baseline_test.cc bounds_test.cc chip_test.cc deadlock_test.cc deferral_test.cc going_on_test.cc
    launch_test.cc robustness_test.cc runtime_test.cc)
target_precompile_headers(model_test REUSE_FROM sdk_test)
