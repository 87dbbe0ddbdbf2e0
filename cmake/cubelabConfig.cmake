# find_package(cubelab) gives
#   cubelab::library   the kernel library's headers, for CANN or for cubelab
#   cubelab::runtime   ACL, the platform API and the model, in place of CANN's
if(TARGET cubelab::runtime)
    return()
endif()
get_filename_component(CUBELAB_PREFIX "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

add_library(cubelab::library INTERFACE IMPORTED)
target_include_directories(cubelab::library INTERFACE "${CUBELAB_PREFIX}/library" "${CUBELAB_PREFIX}/library/vendor_names")
target_compile_features(cubelab::library INTERFACE cxx_std_17)

add_library(cubelab::runtime SHARED IMPORTED)
set_target_properties(cubelab::runtime PROPERTIES IMPORTED_LOCATION "${CUBELAB_PREFIX}/lib/libcubelab.so")
target_include_directories(cubelab::runtime INTERFACE "${CUBELAB_PREFIX}/include" "${CUBELAB_PREFIX}/include/matmul/include")
