# The vendor's functions for targets made of kernels.

function(ascendc_library target)
    cmake_parse_arguments(PARSE_ARGV 1 is "STATIC;SHARED" "" "")
    if(is_SHARED)
        add_library(${target} SHARED ${is_UNPARSED_ARGUMENTS})
    else()
        add_library(${target} STATIC ${is_UNPARSED_ARGUMENTS})
    endif()
    set_source_files_properties(${is_UNPARSED_ARGUMENTS} PROPERTIES LANGUAGE ASC)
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
