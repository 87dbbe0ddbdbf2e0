# The vendor's functions for targets made of kernels.

cmake_policy(SET CMP0057 NEW)
# Makefile generators and Ninja then read a DEPFILE alike, whatever version the project asks for.
if(POLICY CMP0116)
    cmake_policy(SET CMP0116 NEW)
endif()

# Makes a library that has launch functions, and writes their headers, aclrtlaunch_NAME.h. The sources are read with
# FLAGS. CONTENTS are the sources again, or their objects.
function(cubelab_add_kernel_library target)
    cmake_parse_arguments(PARSE_ARGV 1 the "" "SHARED" "SOURCES;CONTENTS;FLAGS")
    if(the_SHARED)
        add_library(${target} SHARED ${the_CONTENTS})
    else()
        add_library(${target} STATIC ${the_CONTENTS})
    endif()
    # As a property, so that the project may use either signature of target_link_libraries.
    set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES cubelab)

    # The headers are made before the library, and before any of its users compile.
    set(headers "${CMAKE_BINARY_DIR}/include/${target}")
    set(stamp "${CMAKE_CURRENT_BINARY_DIR}/${target}_headers.stamp")
    add_custom_command(OUTPUT "${stamp}"
        COMMAND "${CMAKE_ASC_COMPILER}" --aclrtlaunch-headers -o "${headers}" "${the_FLAGS}" -x asc ${the_SOURCES}
        COMMAND "${CMAKE_COMMAND}" -E touch "${stamp}"
        DEPENDS ${the_SOURCES} ${the_CONTENTS}
        WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
        COMMENT "Writing the launch headers of ${target}"
        COMMAND_EXPAND_LISTS VERBATIM)
    add_custom_target(${target}_launch_headers DEPENDS "${stamp}")
    add_dependencies(${target} ${target}_launch_headers)
    target_include_directories(${target} INTERFACE "$<BUILD_INTERFACE:${headers}>")

    include(GNUInstallDirs)
    install(TARGETS ${target})
    install(DIRECTORY "${headers}" TYPE INCLUDE)
endfunction()

# The flags of a command that compiles outside CMake's own rules. The directories and macros are generator expressions.
function(cubelab_kernel_flags result target directories macros)
    string(TOUPPER "${CMAKE_BUILD_TYPE}" type)
    separate_arguments(flags UNIX_COMMAND "${CMAKE_ASC_FLAGS} ${CMAKE_ASC_FLAGS_${type}}")
    if(CMAKE_ASC_ARCHITECTURES)
        list(APPEND flags --npu-arch=${CMAKE_ASC_ARCHITECTURES})
    endif()
    if(CMAKE_ASC_STANDARD)
        list(APPEND flags -std=c++${CMAKE_ASC_STANDARD})
    endif()
    if(SOC_VERSION)
        list(APPEND flags --npu-soc=${SOC_VERSION})
    endif()
    set(${result} ${flags} -DCUBELAB_KERNEL_ONLY --leave-out-unsupported
        "$<$<BOOL:${directories}>:-I$<JOIN:${directories},$<SEMICOLON>-I>>"
        "$<$<BOOL:${macros}>:-D$<JOIN:${macros},$<SEMICOLON>-D>>"
        "$<TARGET_GENEX_EVAL:${target},$<TARGET_PROPERTY:${target},CUBELAB_KERNEL_OPTIONS>>" PARENT_SCOPE)
endfunction()

# With ascendc.cmake the vendor compiles kernels in a project of their own. It sees what the ascendc_* functions say, and
# none of the options, macros and directories that are meant for the host's compiler. CMake's own rules would add those.
function(cubelab_add_library_apart target shared)
    set(directories "$<TARGET_GENEX_EVAL:${target},$<TARGET_PROPERTY:${target},CUBELAB_KERNEL_DIRECTORIES>>")
    set(macros "$<TARGET_GENEX_EVAL:${target},$<TARGET_PROPERTY:${target},CUBELAB_KERNEL_MACROS>>")
    cubelab_kernel_flags(flags ${target} "$<FILTER:${directories},INCLUDE,.>" "$<FILTER:${macros},INCLUDE,.>")
    set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}_objects")
    set(sources "")
    set(objects "")
    foreach(source ${ARGN})
        get_filename_component(source "${source}" ABSOLUTE)
        get_filename_component(name "${source}" NAME)
        if(source IN_LIST sources OR name MATCHES "\\.(h|hh|hpp)$")
            continue()
        endif()
        list(LENGTH objects number) # sources in several folders may share a name
        set(object "${folder}/${number}_${name}.o")
        add_custom_command(OUTPUT "${object}"
            COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}"
            COMMAND ${CMAKE_ASC_COMPILER_LAUNCHER} "${CMAKE_ASC_COMPILER}" --aclrtlaunch "${flags}"
                    -MD -MF "${object}.d" -o "${object}" -c -x asc "${source}"
            DEPENDS "${source}"
            DEPFILE "${object}.d"
            COMMENT "Building the kernels of ${name}"
            COMMAND_EXPAND_LISTS VERBATIM)
        list(APPEND sources "${source}")
        list(APPEND objects "${object}")
    endforeach()
    # The language makes the driver link the library, and whatever uses a static one.
    set_source_files_properties(${objects} PROPERTIES EXTERNAL_OBJECT TRUE LANGUAGE ASC)
    cubelab_add_kernel_library(${target} SHARED ${shared} SOURCES ${sources} CONTENTS ${objects} FLAGS ${flags})
endfunction()

# An ordinary target of the language ASC, unless the project has included ascendc.cmake.
function(ascendc_library target)
    cmake_parse_arguments(PARSE_ARGV 1 is "STATIC;SHARED" "" "")
    if(CUBELAB_KERNELS_APART)
        cubelab_add_library_apart(${target} ${is_SHARED} ${is_UNPARSED_ARGUMENTS})
        return()
    endif()
    cubelab_kernel_flags(flags ${target} "$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>"
                         "$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>")
    cubelab_add_kernel_library(${target} SHARED ${is_SHARED} SOURCES ${is_UNPARSED_ARGUMENTS}
                               CONTENTS ${is_UNPARSED_ARGUMENTS} FLAGS ${flags})
    set_source_files_properties(${is_UNPARSED_ARGUMENTS} PROPERTIES LANGUAGE ASC)
    target_compile_options(${target} PRIVATE --aclrtlaunch -DCUBELAB_KERNEL_ONLY --leave-out-unsupported
                           $<$<BOOL:${SOC_VERSION}>:--npu-soc=${SOC_VERSION}>)
endfunction()

function(ascendc_compile_definitions target)
    target_compile_definitions(${target} PRIVATE ${ARGN})
    cmake_parse_arguments(PARSE_ARGV 1 the "PRIVATE;PUBLIC;INTERFACE" "" "")
    string(REGEX REPLACE "(^|[;:])-D" "\\1" macros "${the_UNPARSED_ARGUMENTS}")
    set_property(TARGET ${target} APPEND PROPERTY CUBELAB_KERNEL_MACROS ${macros})
endfunction()

function(ascendc_include_directories target)
    target_include_directories(${target} PRIVATE ${ARGN})
    cmake_parse_arguments(PARSE_ARGV 1 the "PRIVATE;PUBLIC;INTERFACE;SYSTEM" "" "")
    foreach(directory ${the_UNPARSED_ARGUMENTS})
        if(NOT directory MATCHES "^\\$<")
            get_filename_component(directory "${directory}" ABSOLUTE)
        endif()
        set_property(TARGET ${target} APPEND PROPERTY CUBELAB_KERNEL_DIRECTORIES "${directory}")
    endforeach()
endfunction()

# The options are for the cores, and those after -forward-options-to-host-compiler for the host.
function(ascendc_compile_options target)
    cmake_parse_arguments(PARSE_ARGV 1 for "PRIVATE;PUBLIC;INTERFACE" "" "-forward-options-to-host-compiler")
    set(options "")
    foreach(option -Xaicore-start ${for_UNPARSED_ARGUMENTS} -Xaicore-end
                   -Xhost-start ${for_-forward-options-to-host-compiler} -Xhost-end)
        if(option MATCHES "^SHELL:(.*)")
            separate_arguments(option UNIX_COMMAND "${CMAKE_MATCH_1}")
        endif()
        list(APPEND options ${option})
    endforeach()
    set_property(TARGET ${target} APPEND PROPERTY CUBELAB_KERNEL_OPTIONS ${options})
    string(JOIN "\" \"" options ${options})
    target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:ASC>:SHELL:\"${options}\">")
endfunction()

function(ascendc_fatbin_library)
    message(FATAL_ERROR "ascendc_fatbin_library is not supported: cubelab loads no kernel binaries. Use ascendc_library")
endfunction()
