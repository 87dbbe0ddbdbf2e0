# oneDNN's own CMake package asks for OpenCL and OpenMP, which its users do not need.
find_library(CUBELAB_DNNL dnnl REQUIRED)
find_library(CUBELAB_OPENBLAS openblas REQUIRED)

add_custom_command(OUTPUT launch.o
    COMMAND cubelab-c++ -c ${CMAKE_CURRENT_SOURCE_DIR}/launch.asc -I${PROJECT_SOURCE_DIR}
            -o ${CMAKE_CURRENT_BINARY_DIR}/launch.o -MD -MF launch.d
    DEPENDS launch.asc
    DEPFILE launch.d)

add_executable(cubelab-bench comparison.cc convert.cc main.cc peers.cc problem.cc race.cc launch.o)
target_link_libraries(cubelab-bench PRIVATE cubelab_runtime fmt::fmt ${CUBELAB_DNNL} ${CUBELAB_OPENBLAS})
# It only parses and prints, and CLI11 takes long to optimise.
set_property(SOURCE main.cc PROPERTY COMPILE_OPTIONS -O0)
