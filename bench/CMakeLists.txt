# oneDNN's own CMake package asks for OpenCL and OpenMP, which its users do not need.
find_library(CUBELAB_DNNL dnnl REQUIRED)
find_library(CUBELAB_OPENBLAS openblas REQUIRED)

add_executable(cubelab-bench comparison.cc convert.cc costs.cc main.cc peers.cc problem.cc race.cc)
target_link_libraries(cubelab-bench PRIVATE cubelab_runtime fmt::fmt ${CUBELAB_DNNL} ${CUBELAB_OPENBLAS} -l:libgomp.so.1)
# It only parses and prints, and CLI11 takes long to optimise.
set_property(SOURCE main.cc PROPERTY COMPILE_OPTIONS -O0)

function(add_kernels name arch)
    add_custom_command(OUTPUT ${name}.o
        COMMAND cubelab-c++ --npu-arch=${arch} -c ${CMAKE_CURRENT_SOURCE_DIR}/kernels/${name}.asc -I${PROJECT_SOURCE_DIR}
                -o ${CMAKE_CURRENT_BINARY_DIR}/${name}.o -MD -MF ${name}.d
        DEPENDS kernels/${name}.asc
        DEPFILE ${name}.d)
    target_sources(cubelab-bench PRIVATE ${name}.o)
endfunction()

add_kernels(example dav-2201)
add_kernels(blaze dav-2201)
add_kernels(blaze_3510 dav-3510)
