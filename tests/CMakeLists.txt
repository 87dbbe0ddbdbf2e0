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

# These use the cubelab command as a person would, and judge it with NumPy.
find_program(CUBELAB_TEST_PYTHON python3 HINTS /usr/bin REQUIRED)
function(cubelab_add_numpy_test file)
    cmake_path(GET file STEM name)
    add_test(NAME ${name} COMMAND ${CUBELAB_TEST_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/${file})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT
        "CUBELAB=$<TARGET_FILE:cubelab>;PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/data")
endfunction()

add_subdirectory(host)
add_subdirectory(numeric)
add_subdirectory(simd)
add_subdirectory(sdk)
add_subdirectory(vector)
add_subdirectory(model)
add_subdirectory(tensor_api)
add_subdirectory(tiling)
add_subdirectory(blaze)
if(NOT CMAKE_CROSSCOMPILING) # these need the compiler driver
    add_subdirectory(driver)
    add_subdirectory(cli)
    add_subdirectory(data)
    add_subdirectory(examples)
    add_subdirectory(programs)
endif()
