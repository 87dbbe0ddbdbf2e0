# Gives the build tree the shape of a CANN installation. Headers are links into the source tree, so they are never stale.
set(prefix ${PROJECT_BINARY_DIR})
set(cpu_directory ${prefix}/${CMAKE_SYSTEM_PROCESSOR}-linux)
file(MAKE_DIRECTORY ${prefix}/bin ${prefix}/include ${prefix}/lib ${cpu_directory}/ccec_compiler/bin)

file(GLOB public_headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/sdk/include/*)
foreach(path ${public_headers} ${PROJECT_SOURCE_DIR}/model ${PROJECT_SOURCE_DIR}/sdk)
    cmake_path(GET path FILENAME name)
    file(CREATE_LINK ${path} ${prefix}/include/${name} SYMBOLIC)
endforeach()
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/library ${prefix}/library SYMBOLIC)

# Projects link these by name.
foreach(name
        acl_rt ascend_dump ascend_hal ascendalog ascendc_runtime ascendcl c_sec error_manager graph_base mmpa nnopbase
        platform profapi register runtime tiling_api unified_dlog)
    file(CREATE_LINK libcubelab.so ${prefix}/lib/lib${name}.so SYMBOLIC)
endforeach()

file(CREATE_LINK lib ${prefix}/lib64 SYMBOLIC)
file(CREATE_LINK ../lib ${cpu_directory}/lib64 SYMBOLIC)
file(CREATE_LINK ../include ${cpu_directory}/include SYMBOLIC)
file(CREATE_LINK ../../../bin/cubelab-c++ ${cpu_directory}/ccec_compiler/bin/bisheng SYMBOLIC)

foreach(name
        ASCConfig.cmake ASCFunctions.cmake CMakeASCCompiler.cmake.in CMakeASCInformation.cmake
        CMakeDetermineASCCompiler.cmake CMakeTestASCCompiler.cmake)
    configure_file(${name} ${prefix}/lib/cmake/ASC/${name} COPYONLY)
endforeach()
configure_file(ascendc.cmake ${prefix}/compiler/tikcpp/ascendc_kernel_cmake/ascendc.cmake COPYONLY)
configure_file(set_env.sh ${prefix}/set_env.sh COPYONLY)
file(CREATE_LINK ../set_env.sh ${prefix}/bin/setenv.bash SYMBOLIC)
