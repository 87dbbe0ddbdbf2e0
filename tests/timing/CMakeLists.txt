cubelab_add_test(timing_test timer_test.cc)
target_precompile_headers(timing_test REUSE_FROM sdk_test)

if(CUBELAB_TOOLS)
    cubelab_add_numpy_test(predict_test.py)
    cubelab_add_numpy_test(profile_test.py)
    cubelab_add_numpy_test(tune_test.py)
endif()
