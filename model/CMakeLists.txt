target_sources(cubelab_runtime PRIVATE chip/chip.cc)
add_subdirectory(simd)
