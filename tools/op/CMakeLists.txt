add_library(cubelab_op STATIC
    array.cc attribute.cc call.cc combination.cc crash_guard.cc definition.cc description.cc element_types.cc
    host_code.cc launch.cc operator.cc project.cc run.cc
    build/cmake_notes.cc build/header_map.cc build/host_library.cc build/kernel.cc build/kernel_outline.cc
    build/source_tree.cc build/symbol_search.cc build/template_arguments.cc build/tiling_source.cc)
# What the cache holds depends on the code that built it.
file(GLOB builders CONFIGURE_DEPENDS build/*.cc)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${builders})
foreach(builder ${builders})
    file(MD5 ${builder} digest)
    string(MD5 digests "${digests}${digest}")
endforeach()
set_property(SOURCE build/host_library.cc build/kernel.cc PROPERTY COMPILE_DEFINITIONS CUBELAB_BUILDERS="${digests}")
# The time goes to the compiler and to the kernel, never to these files.
target_compile_options(cubelab_op PRIVATE -O0)
target_link_libraries(cubelab_op PUBLIC cubelab_data cubelab_driver)
target_precompile_headers(cubelab_op PRIVATE <algorithm> <filesystem> <functional> <future> <map> <set> <span> <vector>
    <boost/algorithm/string.hpp> <fmt/ranges.h> <nlohmann/json.hpp>)

add_subdirectory(aclnn)
