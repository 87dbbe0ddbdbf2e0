# The library chooses its instructions at compile time, so its routes are tested once for each architecture.
foreach(arch 2201 3510)
    cubelab_add_test(tensor_api_${arch}_test input_test.cc mmad_test.cc output_test.cc product_test.cc)
    target_compile_definitions(tensor_api_${arch}_test PRIVATE __NPU_ARCH__=${arch})
endforeach()
target_sources(tensor_api_3510_test PRIVATE layout_test.cc snake_case_test.cc)

if(CUBELAB_TOOLS)
    cubelab_add_test(tensor_api_misuse_test misuse_test.cc)
    target_link_libraries(tensor_api_misuse_test PRIVATE test_workspace)
endif()
