set(CMAKE_ASC_COMPILER "${CUBELAB_PREFIX}/bin/cubelab-c++" CACHE FILEPATH "The Ascend C compiler")
mark_as_advanced(CMAKE_ASC_COMPILER)
set(CMAKE_ASC_COMPILER_ENV_VAR "")
if(NOT CMAKE_ASC_SOURCE_FILE_EXTENSIONS)
    set(CMAKE_ASC_SOURCE_FILE_EXTENSIONS asc)
endif()

# A project may have no other language to find the archiver for it.
find_program(CMAKE_AR ar)
find_program(CMAKE_RANLIB ranlib)

configure_file("${CMAKE_CURRENT_LIST_DIR}/CMakeASCCompiler.cmake.in" "${CMAKE_PLATFORM_INFO_DIR}/CMakeASCCompiler.cmake"
               @ONLY)
