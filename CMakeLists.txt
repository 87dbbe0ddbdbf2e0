cmake_minimum_required(VERSION 3.22)

# Kernels need clang, and building with the same compiler keeps the set-up to one toolchain.
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
    include(cmake/find_clang.cmake)
endif()
project(cubelab VERSION 0.1.0 LANGUAGES CXX)

add_library(cubelab_library INTERFACE)
add_library(cubelab::library ALIAS cubelab_library)
target_include_directories(cubelab_library INTERFACE ${PROJECT_SOURCE_DIR}/library ${PROJECT_SOURCE_DIR}/library/vendor_names)
target_compile_features(cubelab_library INTERFACE cxx_std_17)
# Another project gets just these headers, whatever its compiler.
if(NOT PROJECT_IS_TOP_LEVEL)
    return()
endif()

option(CUBELAB_PYTHON "Build the Python module" OFF)
option(CUBELAB_TESTS "Build the tests" OFF)
option(CUBELAB_BENCH "Build the benchmarks" OFF)
set(CUBELAB_SANITIZE "" CACHE STRING "Sanitizers for the runtime and its tests, as for -fsanitize=")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
# Results are bit-identical on every host only if the compiler fuses no multiply-add by itself.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -ffp-contract=off)
# For a file that is slow to optimise and gains nothing by it. It keeps its target's precompiled header.
set(CUBELAB_UNOPTIMISED -O0 -Xclang -fno-validate-pch)

# The tools build and run programs for this host, against a runtime without sanitizers.
if(NOT CMAKE_CROSSCOMPILING AND NOT CUBELAB_SANITIZE)
    set(CUBELAB_TOOLS ON)
endif()
if(CUBELAB_SANITIZE)
    # A core's locals have to be on its own stack, where the model looks for them.
    add_compile_options(-fsanitize=${CUBELAB_SANITIZE} -fno-sanitize-recover=all -gline-tables-only -O1
                        -fsanitize-address-use-after-return=never -Wno-unused-command-line-argument)
    add_link_options(-fsanitize=${CUBELAB_SANITIZE} -fuse-ld=lld)
endif()

# The build tree has the shape of an installation, so the tools find their parts in one way.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_INSTALL_RPATH "$ORIGIN/../lib")
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

find_package(Boost CONFIG REQUIRED COMPONENTS context)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)

# libcubelab: the model and the sdk. It is shared, so that a program and its libraries see one device.
add_library(cubelab_runtime SHARED)
set_target_properties(cubelab_runtime PROPERTIES OUTPUT_NAME cubelab)
target_include_directories(cubelab_runtime PUBLIC ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/sdk/include)
set(CUBELAB_INCLUDE_ROOTS library library/vendor_names matmul/include sdk/include)
list(TRANSFORM CUBELAB_INCLUDE_ROOTS PREPEND ${PROJECT_SOURCE_DIR}/)
list(APPEND CUBELAB_INCLUDE_ROOTS ${PROJECT_SOURCE_DIR})
target_include_directories(cubelab_runtime BEFORE INTERFACE ${CUBELAB_INCLUDE_ROOTS})
target_link_libraries(cubelab_runtime PRIVATE fmt::fmt nlohmann_json::nlohmann_json Threads::Threads)
target_link_options(cubelab_runtime PRIVATE LINKER:-Bsymbolic-functions)
if(NOT CUBELAB_SANITIZE) # whose functions are in the program
    target_link_options(cubelab_runtime PRIVATE LINKER:--no-undefined)
endif()
# Parsing these anew for each file would double the time of a first build.
target_precompile_headers(cubelab_runtime PRIVATE
    <algorithm> <any> <array> <atomic> <condition_variable> <deque> <functional> <list> <map> <mutex> <optional> <span>
    <string> <variant> <vector> <boost/container/static_vector.hpp> <fmt/format.h> model/machine/core.h)

add_subdirectory(model)
add_subdirectory(sdk)
if(CUBELAB_TOOLS)
    add_subdirectory(tools)
    add_subdirectory(python/stand_ins)
    include(cmake/macro_guard.cmake)
    include(cmake/forwarding_headers.cmake)
    include(cmake/install.cmake)
    include(cmake/pytest_plugin.cmake)
else()
    add_subdirectory(tools/data)
endif()

if(CUBELAB_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
if(CUBELAB_BENCH)
    add_subdirectory(bench)
    add_subdirectory(calibration)
endif()
if(CUBELAB_PYTHON)
    add_subdirectory(python)
endif()
