#pragma once

#include "ascendc/host_api/tiling/template_argument.h"

struct SumTiling {
    uint32_t count;
    uint32_t tensors;
    float weights[4];
};

ASCENDC_TPL_ARGS_DECL(WeightedSum, ASCENDC_TPL_DATATYPE_DECL(T, C_DT_FLOAT16, C_DT_FLOAT),
                      ASCENDC_TPL_UINT_DECL(TILE, ASCENDC_TPL_2_BW, ASCENDC_TPL_UI_LIST, 64, 256, 1024),
                      ASCENDC_TPL_BOOL_DECL(IS_RACY, 0, 1));

ASCENDC_TPL_SEL(ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_KERNEL_TYPE_SEL(ASCENDC_TPL_AIV_ONLY),
                                     ASCENDC_TPL_DATATYPE_SEL(T, C_DT_FLOAT16, C_DT_FLOAT),
                                     ASCENDC_TPL_UINT_SEL(TILE, ASCENDC_TPL_UI_LIST, 64, 256),
                                     ASCENDC_TPL_BOOL_SEL(IS_RACY, 0, 1)));
