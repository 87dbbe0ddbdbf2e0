cubelab_add_test(data_test codebook_test.cc parser_fuzz_test.cc product_test.cc)
target_link_libraries(data_test PRIVATE cubelab_data)

if(CUBELAB_TOOLS)
    cubelab_add_numpy_test(pack_test.py)
    cubelab_add_numpy_test(checkpoint_test.py)
    cubelab_add_numpy_test(compare_test.py)
endif()
