# Makes a package of a folder that has op_host/ and op_kernel/, whatever build files it has of its own:
#     cmake -S $ASCEND_HOME_PATH/lib/cmake/ASC/op_project -B build_out -DOP_DIR=$PWD
#     cmake --build build_out --target package
cmake_minimum_required(VERSION 3.22)
project(operators CXX)

set(OP_DIR "" CACHE PATH "The folder that has op_host and op_kernel")
set(HOST_OPTIONS "" CACHE STRING "Options for the host code")
set(KERNEL_OPTIONS "" CACHE STRING "Options for the kernels")
if(NOT IS_DIRECTORY "${OP_DIR}/op_host" OR NOT IS_DIRECTORY "${OP_DIR}/op_kernel")
    message(FATAL_ERROR "Give -DOP_DIR=FOLDER, a folder that has op_host and op_kernel; it is '${OP_DIR}'")
endif()

find_package(ASC REQUIRED PATHS "${CMAKE_CURRENT_LIST_DIR}/.." NO_DEFAULT_PATH)
npu_op_package(${vendor_name} TYPE RUN)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${OP_DIR}/op_host" "${OP_DIR}/op_host/*.cpp" "${OP_DIR}/op_host/*.cc")
list(FILTER sources EXCLUDE REGEX "(^|/)op_api/") # a hand-written aclnn layer
list(TRANSFORM sources PREPEND "${OP_DIR}/op_host/")
separate_arguments(options UNIX_COMMAND "${HOST_OPTIONS}")
npu_op_code_gen(SRC ${sources} PACKAGE ${vendor_name} OUT_DIR "${ASCEND_AUTOGEN_PATH}" COMPILE_OPTIONS ${HOST_OPTIONS})
npu_op_library(cust_optiling TILING ${sources})
target_compile_options(cust_optiling PRIVATE ${options})

file(GLOB calls "${ASCEND_AUTOGEN_PATH}/aclnn_*.cpp")
npu_op_library(cust_opapi ACLNN ${calls})

npu_op_kernel_library(kernels SRC_BASE "${OP_DIR}/op_kernel" TILING_LIBRARY cust_optiling)
if(KERNEL_OPTIONS)
    npu_op_kernel_options(kernels ALL OPTIONS ${KERNEL_OPTIONS})
endif()
npu_op_package_add(${vendor_name} LIBRARY cust_opapi cust_optiling kernels)
