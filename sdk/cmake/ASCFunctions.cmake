# The vendor's functions for targets made of kernels.

function(ascendc_library target)
    cmake_parse_arguments(PARSE_ARGV 1 is "STATIC;SHARED" "" "")
    if(is_SHARED)
        add_library(${target} SHARED ${is_UNPARSED_ARGUMENTS})
    else()
        add_library(${target} STATIC ${is_UNPARSED_ARGUMENTS})
    endif()
    set_source_files_properties(${is_UNPARSED_ARGUMENTS} PROPERTIES LANGUAGE ASC)
    set(options --aclrtlaunch -DCUBELAB_KERNEL_ONLY)
    if(SOC_VERSION)
        list(APPEND options --npu-soc=${SOC_VERSION})
    endif()
    target_compile_options(${target} PRIVATE ${options})
    # As a property, so that the project may use either signature of target_link_libraries.
    set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES cubelab)

    # The headers aclrtlaunch_NAME.h. As a source of the library, the stamp is made before any of its users compile.
    set(headers "${CMAKE_BINARY_DIR}/include/${target}")
    set(stamp "${CMAKE_CURRENT_BINARY_DIR}/${target}_headers.stamp")
    set(directories "$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>")
    set(macros "$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>")
    add_custom_command(OUTPUT "${stamp}"
        COMMAND "${CMAKE_ASC_COMPILER}" --aclrtlaunch-headers -o "${headers}" ${options}
                "-I$<JOIN:${directories},;-I>" "$<$<BOOL:${macros}>:-D$<JOIN:${macros},;-D>>"
                -x asc ${is_UNPARSED_ARGUMENTS}
        COMMAND "${CMAKE_COMMAND}" -E touch "${stamp}"
        DEPENDS ${is_UNPARSED_ARGUMENTS}
        WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
        COMMENT "Writing the launch headers of ${target}"
        COMMAND_EXPAND_LISTS VERBATIM)
    target_sources(${target} PRIVATE "${stamp}")
    target_include_directories(${target} INTERFACE "$<BUILD_INTERFACE:${headers}>")

    include(GNUInstallDirs)
    install(TARGETS ${target})
    install(DIRECTORY "${headers}" TYPE INCLUDE)
endfunction()

function(ascendc_compile_definitions target)
    target_compile_definitions(${target} PRIVATE ${ARGN})
endfunction()

function(ascendc_include_directories target)
    target_include_directories(${target} PRIVATE ${ARGN})
endfunction()

# The options are for the cores, and those after -forward-options-to-host-compiler for the host.
function(ascendc_compile_options target)
    cmake_parse_arguments(PARSE_ARGV 1 for "PRIVATE" "" "-forward-options-to-host-compiler")
    string(JOIN "\" \"" options -Xaicore-start ${for_UNPARSED_ARGUMENTS} -Xaicore-end
           -Xhost-start ${for_-forward-options-to-host-compiler} -Xhost-end)
    target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:ASC>:SHELL:\"${options}\">")
endfunction()

function(ascendc_fatbin_library)
    message(FATAL_ERROR "ascendc_fatbin_library is not supported: cubelab loads no kernel binaries. Use ascendc_library")
endfunction()
