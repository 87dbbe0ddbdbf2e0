# An installation has the shape of the build tree, which is CANN's, and may be moved. Its components:
#   Tools   everything but links
#   Links   the vendor's names and paths, from sdk/cmake
#   Wheel   what a wheel has in place of those, and the Python module
if(CMAKE_INSTALL_PREFIX_INITIALIZED_TO_DEFAULT)
    set_property(CACHE CMAKE_INSTALL_PREFIX PROPERTY VALUE /opt/cubelab)
endif()

include(CMakePackageConfigHelpers)
set(package ${PROJECT_BINARY_DIR}/lib/cmake/cubelab)
configure_file(cmake/cubelabConfig.cmake ${package}/cubelabConfig.cmake COPYONLY)
write_basic_package_version_file(${package}/cubelabConfigVersion.cmake COMPATIBILITY SameMinorVersion)

install(TARGETS cubelab cubelab-c++ cubelab-opbuild DESTINATION bin COMPONENT Tools)
install(TARGETS cubelab_aclnn cubelab_runtime DESTINATION lib COMPONENT Tools)
install(DIRECTORY ${PROJECT_BINARY_DIR}/lib/cmake DESTINATION lib COMPONENT Tools)
install(DIRECTORY library DESTINATION . COMPONENT Tools)
install(DIRECTORY sdk/include/ DESTINATION include COMPONENT Tools)
install(DIRECTORY matmul model sdk DESTINATION include COMPONENT Tools FILES_MATCHING PATTERN *.h PATTERN cmake EXCLUDE)
