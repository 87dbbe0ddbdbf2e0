set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)

add_subdirectory(data)
add_subdirectory(driver)
add_subdirectory(cli)
