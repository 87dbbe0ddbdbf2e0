cubelab_add_numpy_test(names_test.py)
set_property(TEST names_test APPEND PROPERTY ENVIRONMENT CLANG=${CUBELAB_CLANG})
cubelab_add_numpy_test(facts_test.py)
