cubelab_add_numpy_test(install_test.py)
set_property(TEST install_test APPEND PROPERTY ENVIRONMENT CMAKE=${CMAKE_COMMAND})
