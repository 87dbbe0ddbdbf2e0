cubelab_add_test(numeric_test float16_test.cc)
