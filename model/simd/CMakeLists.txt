find_package(hwy REQUIRED)

# A file for another architecture compiles to nothing. None needs compiling again when an instruction changes.
set(sources detect.cc dispatch.cc scratch.cc portable.cc avx2.cc avx512.cc avx512_dot.cc neon.cc neon_dot.cc)
target_sources(cubelab_runtime PRIVATE ${sources})
set_source_files_properties(${sources} TARGET_DIRECTORY cubelab_runtime PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
target_link_libraries(cubelab_runtime PRIVATE hwy::hwy)
