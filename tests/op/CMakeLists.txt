# cubelab builds these operators itself, in tests/python/operator_test.py. This target gives the linter their flags.
file(GLOB_RECURSE sources ${PROJECT_SOURCE_DIR}/examples/linear/op_host/*.cpp project/op_host/*.cpp repository/*.cpp)
list(FILTER sources EXCLUDE REGEX op_kernel)
add_library(operator_sources OBJECT EXCLUDE_FROM_ALL ${sources})
target_include_directories(operator_sources PRIVATE repository/common/inc ${PROJECT_SOURCE_DIR}/sdk/include/base
                           ${PROJECT_SOURCE_DIR}/sdk/include/op_common/op_host)
target_compile_options(operator_sources PRIVATE -idirafter${PROJECT_BINARY_DIR}/macro_guard)
target_compile_definitions(operator_sources PRIVATE LEAST_BLOCKS=1 MOST_BLOCKS=4)
target_link_libraries(operator_sources PRIVATE cubelab_runtime)

cubelab_add_numpy_test(project_test.py)
set_property(TEST project_test APPEND PROPERTY ENVIRONMENT CMAKE=${CMAKE_COMMAND})
