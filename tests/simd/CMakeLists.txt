add_library(simd_cases OBJECT drain_test.cc move_test.cc multiply_test.cc widen_test.cc)
target_compile_options(simd_cases PRIVATE -O0 -gline-tables-only)
target_include_directories(simd_cases PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(simd_cases PRIVATE GTest::gtest)

cubelab_add_test(simd_test paths_test.cc $<TARGET_OBJECTS:simd_cases>)

# The emulation names built-ins of the compiler, which change between its versions.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64 AND CMAKE_CXX_COMPILER_VERSION MATCHES "^19")
    add_subdirectory(emulation)
endif()
