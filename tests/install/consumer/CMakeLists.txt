# A project of someone else's. With CUBELAB_SOURCE it fetches the library; otherwise it finds an installation.
cmake_minimum_required(VERSION 3.22)
project(consumer LANGUAGES CXX)

add_executable(tiles tiles.cc)
target_link_libraries(tiles PRIVATE cubelab::library)

if(CUBELAB_SOURCE)
    include(FetchContent)
    FetchContent_Declare(cubelab SOURCE_DIR ${CUBELAB_SOURCE})
    FetchContent_MakeAvailable(cubelab)
else()
    find_package(cubelab 0.1 REQUIRED)
    target_link_libraries(tiles PRIVATE cubelab::runtime)
    add_subdirectory(kernel)
endif()
