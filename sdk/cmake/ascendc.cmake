# What projects of the older kind include, after project(), in place of find_package(ASC).
include("${CMAKE_CURRENT_LIST_DIR}/../../../lib/cmake/ASC/ASCConfig.cmake")
enable_language(ASC)
set(CUBELAB_KERNELS_APART TRUE) # see ASCFunctions.cmake

if(NOT TARGET host_intf_pub)
    add_library(host_intf_pub INTERFACE)
    target_link_libraries(host_intf_pub INTERFACE ascendcl)
endif()
