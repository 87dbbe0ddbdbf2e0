# The reference is the slow part of a case, so it is optimised, and built once for both architectures.
add_library(blaze_cases OBJECT case.cc default_sweep.cc)
target_include_directories(blaze_cases PUBLIC ${PROJECT_SOURCE_DIR}/library)
target_compile_options(blaze_cases PRIVATE -O1)
target_link_libraries(blaze_cases PRIVATE cubelab_runtime fmt::fmt)

foreach(arch 2201 3510)
    cubelab_add_test(blaze_${arch}_test cube_test.cc mixed_test.cc)
    target_compile_definitions(blaze_${arch}_test PRIVATE __NPU_ARCH__=${arch} SUITE=Blaze${arch})
    target_link_libraries(blaze_${arch}_test PRIVATE blaze_cases mutation)
endforeach()
target_sources(blaze_3510_test PRIVATE ops_tensor_test.cc)
