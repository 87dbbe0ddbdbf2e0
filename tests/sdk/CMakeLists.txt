cubelab_add_test(sdk_test c_api_test.cc copy_test.cc fixpipe_test.cc load_test.cc mmad_test.cc mx_test.cc print_test.cc queue_test.cc
    scalar_test.cc sync_test.cc tensor_test.cc tuple_test.cc)
target_precompile_headers(sdk_test PRIVATE <gmock/gmock.h> <random>)
