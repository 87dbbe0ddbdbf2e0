# find_package(ASC) makes Ascend C a language that project() and enable_language() know.
get_filename_component(CUBELAB_PREFIX "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
list(APPEND CMAKE_MODULE_PATH "${CMAKE_CURRENT_LIST_DIR}")
include(ASCFunctions)

if(CMAKE_ASC_ENABLE_SIMT)
    message(FATAL_ERROR "CMAKE_ASC_ENABLE_SIMT is not supported: cubelab has no model of SIMT")
endif()

# Host files that the C++ compiler builds include acl/acl.h, and link the vendor's libraries by name.
set(CUBELAB_HEADER_FOLDERS macro_guard library library/vendor_names include include/matmul/include)
list(TRANSFORM CUBELAB_HEADER_FOLDERS PREPEND "${CUBELAB_PREFIX}/")
include_directories(SYSTEM ${CUBELAB_HEADER_FOLDERS})
link_directories("${CUBELAB_PREFIX}/lib")
# A link option, so that it survives CMAKE_SKIP_RPATH and installation.
add_link_options("LINKER:-rpath,${CUBELAB_PREFIX}/lib")

include(ASCOperators)
