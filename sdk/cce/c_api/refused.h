// The calls of the C API that cubelab lacks. A program may mention them, and a call of one stops the launch. Those on
// registers do not compile.
#pragma once

#include "sdk/cce/arguments.h"

// clang-format off
#define CUBELAB_REFUSED_C_API(X)                                                                                       \
    X(asc_squeeze) X(asc_copy_l12l0c) X(asc_copy_l12l0c_sync) X(asc_load_image_to_cbuf) X(asc_load_image_to_cbuf_sync) \
    CUBELAB_PADDING_COPY(X, 1) CUBELAB_PADDING_COPY(X, 2) CUBELAB_PADDING_COPY(X, 3) CUBELAB_PADDING_COPY(X, 4)        \
    CUBELAB_PADDING_COPY(X, 5) CUBELAB_PADDING_COPY(X, 6) CUBELAB_PADDING_COPY(X, 7) CUBELAB_PADDING_COPY(X, 8)        \
    X(asc_set_l0c2gm_lrelu_alpha) X(asc_set_l0c2gm_relu_alpha) X(asc_set_l0c2gm_quant_post)                            \
    X(asc_set_l3d_rpt_b) X(asc_set_l12l0_padding_val)                                                                  \
    X(asc_set_store_atomic_config_v1) X(asc_set_store_atomic_config_v2) X(asc_get_store_atomic_config)                 \
    X(asc_get_arch_ver) X(asc_get_status) X(asc_get_overflow_status) X(asc_get_squeeze_status) X(asc_get_ar_spr)       \
    X(asc_get_phy_stack_base) X(asc_get_sys_virtual_base) X(asc_get_smmu_tag_version)
#define CUBELAB_PADDING_COPY(X, mode) X(asc_copy_gm2l1_pad##mode) X(asc_copy_gm2l1_pad##mode##_sync)
// clang-format on

#if CUBELAB_MAY_BE_CORE
#define CUBELAB_REFUSED(name) CUBELAB_LOWERING int64_t name(...);
CUBELAB_REFUSED_C_API(CUBELAB_REFUSED)
#undef CUBELAB_REFUSED
#endif

// Every call on registers needs a variable of one of these types, and one of these loads or stores.
#if defined(__NPU_ARCH__) && CUBELAB_3510
#define CUBELAB_ON_REGISTERS \
    __attribute__((unavailable("cubelab does not support the C API's calls on registers; AscendC::Reg has the same")))
CUBELAB_ON_REGISTERS typedef int vector_half, vector_float, vector_bfloat16_t, vector_int8_t, vector_uint8_t,
    vector_int16_t, vector_uint16_t, vector_int32_t, vector_uint32_t, vector_int64_t, vector_uint64_t, vector_int4x2_t,
    vector_hifloat8_t, vector_fp8_e4m3fn_t, vector_fp8_e5m2_t, vector_fp8_e8m0_t, vector_fp4x2_e1m2_t,
    vector_fp4x2_e2m1_t, vector_load_unalign, vector_store_unalign;
CUBELAB_ON_REGISTERS int asc_load(...), asc_loadalign(...), asc_store(...), asc_storealign(...),
    asc_create_mask_b8(...), asc_create_mask_b16(...), asc_create_mask_b32(...), asc_update_mask_b8(...),
    asc_update_mask_b16(...), asc_update_mask_b32(...);
#undef CUBELAB_ON_REGISTERS
#endif
