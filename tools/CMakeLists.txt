set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON) # the Python module links these libraries too

add_subdirectory(data)
add_subdirectory(driver)
add_subdirectory(gemm)
add_subdirectory(op)
add_subdirectory(tune)
add_subdirectory(cli)
