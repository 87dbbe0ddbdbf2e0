find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

function(cubelab_add_test name)
    add_executable(${name} ${ARGN})
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
    # The code under test is in the library; tests build faster unoptimised.
    target_compile_options(${name} PRIVATE -O0 -gline-tables-only)
    target_link_libraries(${name} PRIVATE cubelab_runtime GTest::gmock_main rapidcheck fmt::fmt)
    gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1")
endfunction()

add_subdirectory(cli)
add_subdirectory(driver)
add_subdirectory(numeric)
add_subdirectory(simd)
add_subdirectory(sdk)
add_subdirectory(model)
add_subdirectory(tiling)
if(NOT CMAKE_CROSSCOMPILING) # these need the compiler driver
    add_subdirectory(examples)
endif()
