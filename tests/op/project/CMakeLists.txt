cmake_minimum_required(VERSION 3.16)
project(operators CXX)
find_package(ASC REQUIRED)

set(TYPE RUN CACHE STRING "Of the package")
npu_op_package(team TYPE ${TYPE} CONFIG INSTALL_PATH ${CMAKE_BINARY_DIR}/out)
add_subdirectory(op_kernel)
add_subdirectory(op_host)
