// The intrinsics that cubelab lacks. A program may mention them, and a call of one stops the launch.
#pragma once

#include "sdk/cce/arguments.h"

// clang-format off
#define CUBELAB_REFUSED_INTRINSICS(X)                                                                                  \
    X(set_loop_size_outtoub) X(set_loop1_stride_outtoub) X(set_loop2_stride_outtoub)                                   \
    X(set_loop_size_ubtoout) X(set_loop1_stride_ubtoout) X(set_loop2_stride_ubtoout)                                   \
    X(nddma_out_to_ub_b8) X(nddma_out_to_ub_b16) X(nddma_out_to_ub_b32) X(nd_dma_dci) X(set_pad_cnt_nddma)             \
    X(set_pad_val_nddma) X(set_loop0_stride_nddma) X(set_loop1_stride_nddma) X(set_loop2_stride_nddma)                 \
    X(set_loop3_stride_nddma) X(set_loop4_stride_nddma)                                                                \
    X(mad_sp) X(load_cbuf_to_cb_sp) X(get_sys_cnt) X(get_pc) X(set_st_atomic_cfg) X(get_st_atomic_cfg)                 \
    X(vreduce) X(vld_va_reg) X(copy_matrix_cbuf_to_cc) X(load_image_to_cbuf) X(set_lrelu_alpha) X(get_arch_ver)        \
    X(get_status) X(get_overflow_status)
// clang-format on

#if CUBELAB_MAY_BE_CORE
#define CUBELAB_REFUSED(name) CUBELAB_LOWERING int64_t name(...);
CUBELAB_REFUSED_INTRINSICS(CUBELAB_REFUSED)
#undef CUBELAB_REFUSED
#endif
