# The vendor's functions for projects of registered operators, such as msopgen makes. These describe the parts, and
# ASCPackages.cmake puts them together. What they record is kept in global properties, cubelab_NAME_FIELD.

cmake_policy(VERSION 3.16...3.22)
include("${CMAKE_CURRENT_LIST_DIR}/ASCPackages.cmake")

set(ASCEND_AUTOGEN_PATH "${CMAKE_BINARY_DIR}/autogen")
set(ASCEND_FRAMEWORK_TYPE tensorflow)
foreach(cubelab_default vendor_name=customize ASCEND_COMPUTE_UNIT=ascend910b ASCEND_PYTHON_EXECUTABLE=python3
                        ENABLE_SOURCE_PACKAGE=TRUE ENABLE_BINARY_PACKAGE=TRUE ENABLE_TEST=FALSE
                        ENABLE_CROSS_COMPILE=FALSE ASCEND_PACK_SHARED_LIBRARY=FALSE)
    string(REGEX MATCH "(.*)=(.*)" cubelab_default "${cubelab_default}")
    if(NOT DEFINED ${CMAKE_MATCH_1})
        set(${CMAKE_MATCH_1} ${CMAKE_MATCH_2})
    endif()
endforeach()
# A preset names the CANN of the machine where the project was made.
set(ASCEND_CANN_PACKAGE_PATH "${CUBELAB_PREFIX}")

if(NOT TARGET intf_pub)
    add_library(intf_pub INTERFACE)
    # The vendor's Release build keeps its assertions.
    target_compile_options(intf_pub INTERFACE -fPIC -fvisibility=hidden "$<$<CONFIG:Release>:-O2;-UNDEBUG>")
endif()

function(cubelab_record name field)
    set_property(GLOBAL APPEND PROPERTY cubelab_${name}_${field} ${ARGN})
endfunction()

# Sets a variable for each field.
macro(cubelab_recall name)
    foreach(cubelab_field ${ARGN})
        get_property(${cubelab_field} GLOBAL PROPERTY cubelab_${name}_${cubelab_field})
    endforeach()
endmacro()

function(cubelab_require function)
    foreach(keyword ${ARGN})
        if(NOT DEFINED the_${keyword})
            message(FATAL_ERROR "${function} needs ${keyword}")
        endif()
    endforeach()
endfunction()

function(cubelab_absolute_paths result)
    set(paths "")
    foreach(path ${ARGN})
        get_filename_component(path "${path}" ABSOLUTE)
        list(APPEND paths "${path}")
    endforeach()
    set(${result} "${paths}" PARENT_SCOPE)
endfunction()

# An object library of host code. The framework's headers are C++17, whatever standard the project asks for.
function(cubelab_add_host_objects target)
    add_library(${target} OBJECT ${ARGN})
    target_compile_features(${target} PRIVATE cxx_std_17)
    target_link_libraries(${target} PRIVATE intf_pub $<TARGET_NAME_IF_EXISTS:cust_intf_pub> nnopbase cubelab)
endfunction()

# A target that takes the project's options, and is never built.
function(cubelab_leave_out target)
    add_library(${target} OBJECT EXCLUDE_FROM_ALL "${CMAKE_CURRENT_FUNCTION_LIST_FILE}")
    set_target_properties(${target} PROPERTIES LINKER_LANGUAGE CXX)
    cubelab_record(${target} kind LEFT_OUT)
    cubelab_record(all left_out ${target})
    cubelab_recall(all left_out)
    if(left_out STREQUAL target)
        cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL cubelab_say_what_is_left_out)
    endif()
endfunction()

function(cubelab_say_what_is_left_out)
    cubelab_recall(all left_out)
    list(JOIN left_out ", " left_out)
    message(STATUS "cubelab runs operators through their aclnn calls, so it leaves out the libraries for graphs, "
                   "framework plugins and tiling on the device: ${left_out}")
endfunction()

# Builds the definitions now and writes their aclnn calls, since the project looks for those files next.
function(npu_op_code_gen)
    cmake_parse_arguments(the "" "OUT_DIR;PACKAGE;JOBS;JOIN_OP_DEF;PROJECT_NAME;ACCESS_PREFIX;ENABLE_SOURCE"
                          "SRC;COMPILE_OPTIONS;LINK_OPTIONS;OPTIONS" ${ARGN})
    cubelab_require(npu_op_code_gen SRC OUT_DIR PACKAGE)
    cmake_parse_arguments(option "" "OPS_PROJECT_NAME;OPS_DIRECT_ACCESS_PREFIX;OPS_ACLNN_GEN" "" ${the_OPTIONS})
    cubelab_absolute_paths(sources ${the_SRC})
    list(FILTER sources EXCLUDE REGEX "\\.(h|hh|hpp)$")
    # The vendor hands these to a shell, so "-I dir" may be one item.
    foreach(options COMPILE_OPTIONS LINK_OPTIONS)
        list(JOIN the_${options} " " line)
        separate_arguments(the_${options} UNIX_COMMAND "${line}")
    endforeach()
    cubelab_record(${the_PACKAGE} definitions ${sources})
    cubelab_record(${the_PACKAGE} definition_options ${the_COMPILE_OPTIONS})
    cubelab_record(${the_PACKAGE} autogen "${the_OUT_DIR}")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${sources})

    message(STATUS "Writing the aclnn calls of ${the_PACKAGE}")
    file(MAKE_DIRECTORY "${the_OUT_DIR}")
    set(library "${the_OUT_DIR}/libascend_all_ops.so")
    list(TRANSFORM CUBELAB_HEADER_FOLDERS PREPEND -isystem OUTPUT_VARIABLE headers)
    execute_process(COMMAND "${CMAKE_CXX_COMPILER}" -shared -fPIC -w ${the_COMPILE_OPTIONS} -std=gnu++17 ${headers}
                            ${sources} -o "${library}" "-L${CUBELAB_PREFIX}/lib" ${the_LINK_OPTIONS} -lcubelab
                    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}" RESULT_VARIABLE status)
    if(NOT status EQUAL 0)
        message(FATAL_ERROR "The host code of ${the_PACKAGE} does not compile")
    endif()
    if(option_OPS_ACLNN_GEN STREQUAL "0")
        return()
    endif()
    execute_process(COMMAND "${CUBELAB_PREFIX}/bin/cubelab-opbuild" calls "${library}" "${the_OUT_DIR}" "${the_PACKAGE}"
                            "${option_OPS_PROJECT_NAME}" "${option_OPS_DIRECT_ACCESS_PREFIX}"
                    RESULT_VARIABLE status)
    if(NOT status EQUAL 0)
        message(FATAL_ERROR "The aclnn calls of ${the_PACKAGE} cannot be written")
    endif()
endfunction()

function(npu_op_library target kind)
    cmake_parse_arguments(the "" "" "CONFIG" ${ARGN})
    string(TOUPPER "${kind}" kind)
    if(kind MATCHES "^(GRAPH|TF_PLUGIN|ONNX_PLUGIN)$")
        cubelab_leave_out(${target})
        return()
    elseif(NOT kind MATCHES "^(ACLNN|TILING)$")
        message(FATAL_ERROR "npu_op_library: ${kind} is none of ACLNN, TILING, GRAPH, TF_PLUGIN and ONNX_PLUGIN")
    endif()
    cubelab_add_host_objects(${target} ${the_UNPARSED_ARGUMENTS})
    if(kind STREQUAL "TILING")
        target_compile_definitions(${target} PRIVATE OP_TILING_LIB)
    endif()
    cubelab_record(${target} kind ${kind})
    cmake_parse_arguments(config "" "SET_OPAPI_NAME;SET_TILING_NAME" "" ${the_CONFIG})
    if(config_SET_OPAPI_NAME OR config_SET_TILING_NAME)
        cubelab_record(${target} output_name ${target})
    endif()
endfunction()

function(npu_op_device_tiling_library target)
    cubelab_leave_out(${target})
endfunction()

function(npu_op_kernel_library target)
    cmake_parse_arguments(the "" "SRC_BASE;TILING_LIBRARY" "" ${ARGN})
    cubelab_require(npu_op_kernel_library SRC_BASE TILING_LIBRARY)
    cubelab_absolute_paths(base "${the_SRC_BASE}")
    cubelab_record(${target} kind KERNEL)
    cubelab_record(${target} base "${base}")
endfunction()

# These two record arguments of cubelab-opbuild.
function(npu_op_kernel_sources target)
    cmake_parse_arguments(the "" "OP_TYPE;KERNEL_DIR;KERNEL_FILE" "COMPUTE_UNIT" ${ARGN})
    if(DEFINED the_OP_TYPE OR DEFINED the_KERNEL_FILE)
        cubelab_require(npu_op_kernel_sources OP_TYPE KERNEL_FILE)
    else()
        set(the_OP_TYPE ALL)
    endif()
    if(NOT the_COMPUTE_UNIT)
        set(the_COMPUTE_UNIT ALL)
    endif()
    foreach(family ${the_COMPUTE_UNIT})
        cubelab_record(${target} rules source ${the_OP_TYPE} ${family} "./${the_KERNEL_DIR}/${the_KERNEL_FILE}")
    endforeach()
endfunction()

function(npu_op_kernel_options target operator)
    cmake_parse_arguments(the "" "" "COMPUTE_UNIT;OPTIONS" ${ARGN})
    cubelab_require(npu_op_kernel_options OPTIONS)
    if(NOT the_COMPUTE_UNIT)
        set(the_COMPUTE_UNIT ALL)
    endif()
    foreach(family ${the_COMPUTE_UNIT})
        foreach(option ${the_OPTIONS})
            # An item may be several options, or one whose path has spaces.
            string(REGEX REPLACE " +-" ";-" words "${option}")
            foreach(word ${words})
                cubelab_record(${target} rules option ${operator} ${family} "${word}")
            endforeach()
        endforeach()
    endforeach()
endfunction()
