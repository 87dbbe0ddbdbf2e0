// The calls of the C API that cubelab lacks. A program may mention them, and a call of one stops the launch. The calls
// on registers do not compile.
#pragma once

#include "sdk/cce/arguments.h"

// clang-format off
#define CUBELAB_REFUSED_C_API(X)                                                                                       \
    X(asc_select) X(asc_squeeze) X(asc_copy_l12l0c) X(asc_copy_l12l0c_sync)                                            \
    X(asc_load_image_to_cbuf) X(asc_load_image_to_cbuf_sync)
// clang-format on

#if CUBELAB_MAY_BE_CORE
#define CUBELAB_REFUSED(name) CUBELAB_LOWERING int64_t name(...);
CUBELAB_REFUSED_C_API(CUBELAB_REFUSED)
#undef CUBELAB_REFUSED
#endif
