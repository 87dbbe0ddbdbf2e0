# The tests get the package as users do: pip makes a wheel and installs it.
set(site "${PROJECT_BINARY_DIR}/tests/site 包")
add_test(NAME wheel_install
         COMMAND ${Python_EXECUTABLE} -m pip install --quiet --upgrade --no-index --no-deps --no-build-isolation
                 -Ccmake.source-dir=${CMAKE_CURRENT_SOURCE_DIR}/prebuilt -Ccmake.define.BUILD=${PROJECT_BINARY_DIR}
                 --target ${site} ${PROJECT_SOURCE_DIR})
set_tests_properties(wheel_install PROPERTIES FIXTURES_SETUP wheel)

foreach(name data gate kernel matmul operator plugin wheel)
    add_test(NAME python_${name}_test COMMAND ${Python_EXECUTABLE} -B -m pytest -q --tb=short -p no:cacheprovider
                                              ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py)
    set_tests_properties(python_${name}_test PROPERTIES FIXTURES_REQUIRED wheel
                         ENVIRONMENT "CUBELAB=$<TARGET_FILE:cubelab>;PYTHONPATH=${site}:${PROJECT_SOURCE_DIR}/tests/data;${test_cache}")
endforeach()
