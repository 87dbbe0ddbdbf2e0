# The library chooses its instructions at compile time, so its routes are tested once for each architecture.
foreach(arch 2201 3510)
    cubelab_add_test(tensor_api_${arch}_test product_test.cc)
    target_compile_definitions(tensor_api_${arch}_test PRIVATE __NPU_ARCH__=${arch})
endforeach()
