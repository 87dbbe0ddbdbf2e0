cubelab_add_test(host_test device_test.cc host_float_test.cc log_test.cc memory_test.cc platform_test.cc shape_test.cc stream_test.cc
    tiling_framework_test.cc)

# Host code is often built by GCC, and sometimes as C.
set(strict -Wall -Wextra -Wpedantic -Werror -fsyntax-only -I${PROJECT_SOURCE_DIR} -I${PROJECT_SOURCE_DIR}/sdk/include)
add_test(NAME HostHeaders.AclIsC99 COMMAND gcc -std=c99 -Wstrict-prototypes ${strict} -include acl/acl.h
    -include securec.h -xc /dev/null)
add_test(NAME HostHeaders.CompileWithGccAsCxx17
    COMMAND g++ -std=c++17 ${strict} -include acl/acl.h -include opdev/fp16_t.h -include platform/platform_ascendc.h
            -include sdk/host/stream_launch.h -xc++ /dev/null)
file(CONFIGURE OUTPUT plain_size.cc CONTENT "#include \"graph/types.h\"\nsize_t workspaceBytes = 0;\n")
add_test(NAME HostHeaders.TypesBringSizeT COMMAND g++ -std=c++17 ${strict} plain_size.cc)
