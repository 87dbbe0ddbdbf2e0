find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
                OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(_native NB_SUPPRESS_WARNINGS NOMINSIZE native/array.cc native/data.cc native/gemm.cc
                    native/interrupt.cc native/kernel.cc native/module.cc native/op.cc)
# These files only pass arguments on.
target_compile_options(_native PRIVATE -O0)
target_link_libraries(_native PRIVATE cubelab_op cubelab_tune)
add_dependencies(_native cubelab-c++)
set_target_properties(_native PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR} INSTALL_RPATH "$ORIGIN/lib")
install(TARGETS _native DESTINATION . COMPONENT Wheel EXCLUDE_FROM_ALL)
