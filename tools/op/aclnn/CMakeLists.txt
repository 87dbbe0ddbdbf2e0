add_library(cubelab_packages STATIC call_source.cc package.cc packing.cc signature.cc)
target_link_libraries(cubelab_packages PUBLIC cubelab_op)

# Programs link it as libnnopbase.so and libopapi.so.
add_library(cubelab_aclnn SHARED arguments.cc executor.cc objects.cc view.cc)
target_link_libraries(cubelab_aclnn PRIVATE cubelab_packages)
target_link_options(cubelab_aclnn PRIVATE LINKER:--exclude-libs,ALL,--no-undefined,-z,nodelete)

foreach(target cubelab_packages cubelab_aclnn)
    target_compile_options(${target} PRIVATE -O0)
    target_precompile_headers(${target} REUSE_FROM cubelab_op)
endforeach()

add_executable(cubelab-opbuild main.cc)
target_compile_options(cubelab-opbuild PRIVATE -O0)
target_link_libraries(cubelab-opbuild PRIVATE cubelab_packages)
add_dependencies(cubelab-opbuild cubelab_aclnn cubelab-c++)
