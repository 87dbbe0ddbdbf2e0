# Gives the build tree the shape of a CANN installation. Headers are links into the source tree, so they are never stale.
set(prefix ${PROJECT_BINARY_DIR})
set(cpu_directory ${prefix}/${CMAKE_SYSTEM_PROCESSOR}-linux)
file(MAKE_DIRECTORY ${prefix}/bin ${prefix}/include ${prefix}/lib ${cpu_directory}/ccec_compiler/bin)

file(GLOB public_headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/sdk/include/*)
foreach(path ${public_headers} ${PROJECT_SOURCE_DIR}/matmul ${PROJECT_SOURCE_DIR}/model ${PROJECT_SOURCE_DIR}/sdk)
    cmake_path(GET path FILENAME name)
    file(CREATE_LINK ${path} ${prefix}/include/${name} SYMBOLIC)
endforeach()
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/library ${prefix}/library SYMBOLIC)

# Projects link these by name. A wheel cannot hold links, so it gets linker scripts.
function(alias_library real)
    set(script ${CMAKE_CURRENT_BINARY_DIR}/${real}.ld)
    file(CONFIGURE OUTPUT ${script} CONTENT "INPUT(../lib/lib${real}.so)\n")
    foreach(name ${ARGN})
        file(CREATE_LINK lib${real}.so ${prefix}/lib/lib${name}.so SYMBOLIC)
        install(FILES ${prefix}/lib/lib${name}.so DESTINATION lib COMPONENT Links)
        foreach(folder lib lib64)
            install(FILES ${script} DESTINATION ${folder} RENAME lib${name}.so COMPONENT Wheel EXCLUDE_FROM_ALL)
        endforeach()
    endforeach()
endfunction()
alias_library(cubelab
    acl_op_compiler acl_rt ascend_dump ascend_hal ascendalog ascendc_runtime ascendcl c_sec error_manager exe_graph
    graph graph_base mmpa msprofiler platform profapi register rt2_registry runtime tiling_api unified_dlog)
alias_library(cubelab_aclnn nnopbase opapi)

file(CREATE_LINK lib ${prefix}/lib64 SYMBOLIC)
file(CREATE_LINK ../lib ${cpu_directory}/lib64 SYMBOLIC)
file(CREATE_LINK ../include ${cpu_directory}/include SYMBOLIC)
foreach(name bisheng ccec)
    file(CREATE_LINK ../../../bin/cubelab-c++ ${cpu_directory}/ccec_compiler/bin/${name} SYMBOLIC)
endforeach()

foreach(name
        ASCConfig.cmake ASCFunctions.cmake CMakeASCCompiler.cmake.in CMakeASCInformation.cmake
        CMakeDetermineASCCompiler.cmake CMakeTestASCCompiler.cmake
        ASCOperators.cmake ASCPackages.cmake install_package.sh.in op_project/CMakeLists.txt package_config.cmake.in
        run_file_header.sh uninstall_package.sh write_run_file.cmake)
    configure_file(${name} ${prefix}/lib/cmake/ASC/${name} COPYONLY)
endforeach()
configure_file(ascendc.cmake ${prefix}/compiler/tikcpp/ascendc_kernel_cmake/ascendc.cmake COPYONLY)
configure_file(set_env.sh ${prefix}/set_env.sh COPYONLY)
file(CREATE_LINK ../set_env.sh ${prefix}/bin/setenv.bash SYMBOLIC)

install(DIRECTORY ${prefix}/compiler DESTINATION . COMPONENT Tools)
install(FILES ${prefix}/set_env.sh DESTINATION . COMPONENT Tools)
install(FILES ${prefix}/bin/setenv.bash DESTINATION bin COMPONENT Links)
install(DIRECTORY ${cpu_directory} DESTINATION . COMPONENT Links)
install(CODE "file(INSTALL \"${prefix}/lib64\" DESTINATION \"\${CMAKE_INSTALL_PREFIX}\")" COMPONENT Links)
