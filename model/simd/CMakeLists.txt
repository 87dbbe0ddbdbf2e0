find_package(hwy REQUIRED)

# A file for another architecture compiles to nothing.
target_sources(cubelab_runtime PRIVATE
    detect.cc dispatch.cc scratch.cc portable.cc avx2.cc avx512.cc avx512_dot.cc neon.cc neon_dot.cc)
target_link_libraries(cubelab_runtime PRIVATE hwy::hwy)
