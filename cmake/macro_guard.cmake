# Builds the directory macro_guard/, which comes first on a kernel's include path. write_macro_guard.cmake says why.
set(public_headers tensor_api/tensor.h blaze/blaze.h tiling/gemm_tiling.h)
foreach(root sdk/include matmul/include library/vendor_names)
    file(GLOB_RECURSE found CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/${root} ${PROJECT_SOURCE_DIR}/${root}/*.h)
    list(APPEND public_headers ${found})
endforeach()
# These are C, and spell only the vendor's names.
list(FILTER public_headers EXCLUDE REGEX "^acl/")
# An operator's host code is never compiled with a kernel's macros, and its many names would slow every kernel down.
list(FILTER public_headers EXCLUDE REGEX
     "^(ascendc/host_api|base|exe_graph|experiment|log|op_common|op_host|runtime|toolchain|util)/|^(alog|infershape)_")
list(FILTER public_headers EXCLUDE REGEX "^register/[^t]|^graph/[^t]|platform_info|template_argument")

file(GLOB_RECURSE all_headers CONFIGURE_DEPENDS sdk/*.h library/*.h matmul/*.h model/*.h)
set(stamp ${PROJECT_BINARY_DIR}/CMakeFiles/macro_guard.stamp)
add_custom_command(
    OUTPUT ${stamp}
    COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} "-DROOTS=${CUBELAB_INCLUDE_ROOTS}" "-DPUBLIC=${public_headers}"
            -DCLANG=${CUBELAB_CLANG} -DOUT=${PROJECT_BINARY_DIR}/macro_guard
            -P ${CMAKE_CURRENT_LIST_DIR}/write_macro_guard.cmake
    COMMAND ${CMAKE_COMMAND} -E touch ${stamp}
    DEPENDS ${all_headers} ${CMAKE_CURRENT_LIST_DIR}/write_macro_guard.cmake
    COMMENT "Writing the macro guard"
    VERBATIM)
add_custom_target(macro_guard DEPENDS ${stamp})
add_dependencies(cubelab-c++ macro_guard)
add_dependencies(cubelab macro_guard)
install(DIRECTORY ${PROJECT_BINARY_DIR}/macro_guard DESTINATION . COMPONENT Tools)
