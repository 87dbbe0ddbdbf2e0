// The intrinsics that cubelab lacks. A program may mention them, and a call of one stops the launch.
#pragma once

#include "sdk/cce/arguments.h"

// clang-format off
#define CUBELAB_REFUSED_INTRINSICS(X)                                                                                  \
    X(set_st_atomic_cfg) X(get_st_atomic_cfg)                                                                          \
    X(vreduce) X(vld_va_reg) X(copy_matrix_cbuf_to_cc) X(load_image_to_cbuf) X(set_lrelu_alpha) X(get_arch_ver)        \
    X(get_status) X(get_overflow_status)
// clang-format on

#if CUBELAB_MAY_BE_CORE
#define CUBELAB_REFUSED(name) CUBELAB_LOWERING int64_t name(...);
CUBELAB_REFUSED_INTRINSICS(CUBELAB_REFUSED)
#undef CUBELAB_REFUSED
#endif
