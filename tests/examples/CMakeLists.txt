foreach(arch 2201 3510)
    cubelab_add_test(basic_matmul_${arch}_test basic_matmul_test.cc)
    target_compile_definitions(basic_matmul_${arch}_test PRIVATE __NPU_ARCH__=${arch} SUITE=BasicMatmul${arch})
endforeach()
