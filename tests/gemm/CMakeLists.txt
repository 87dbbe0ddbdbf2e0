cubelab_add_test(verify_test verify_test.cc)
target_link_libraries(verify_test PRIVATE cubelab_gemm)

cubelab_add_numpy_test(gemm_test.py)
cubelab_add_numpy_test(gen_test.py)
cubelab_add_numpy_test(variants_test.py)
