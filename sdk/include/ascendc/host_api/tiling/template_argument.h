// An operator declares its kernel's template arguments with these macros, in a header that both sides include. The host
// makes a tiling key of them (sdk/host/op/template_key.h). In a kernel they say nothing: `cubelab op` reads them from
// the preprocessed text, where CUBELAB_READ_KEYS leaves them standing.
#pragma once

#include <cstdint>

#include "graph/c_types.h"

// The kinds of kernel
#define ASCENDC_TPL_AIV_ONLY 0
#define ASCENDC_TPL_AIC_ONLY 1
#define ASCENDC_TPL_MIX_AIV_1_0 4
#define ASCENDC_TPL_MIX_AIC_1_0 5
#define ASCENDC_TPL_MIX_AIC_1_1 6
#define ASCENDC_TPL_MIX_AIC_1_2 7
#define ASCENDC_TPL_AICORE 8
#define ASCENDC_TPL_VECTORCORE 9
#define ASCENDC_TPL_MIX_AICORE 10
#define ASCENDC_TPL_MIX_VECTOR_CORE 11

#define ASCENDC_TPL_1_BW 1
#define ASCENDC_TPL_2_BW 2
#define ASCENDC_TPL_4_BW 4
#define ASCENDC_TPL_8_BW 8

// The forms of a list of values
#define ASCENDC_TPL_UI_RANGE 0
#define ASCENDC_TPL_UI_LIST 1
#define ASCENDC_TPL_UI_MIX 2

// The type or the format of an input or an output
#define ASCENDC_TPL_INPUT_BIAS 100000000
#define ASCENDC_TPL_OUTPUT_BIAS 900000000
#define ASCENDC_TPL_INPUT(index) (ASCENDC_TPL_INPUT_BIAS + (index))
#define ASCENDC_TPL_OUTPUT(index) (ASCENDC_TPL_OUTPUT_BIAS + (index))

constexpr uint64_t INVALID_TILING_KEY = UINT64_MAX;

#if defined(CUBELAB_READ_KEYS)
#elif defined(CUBELAB_KERNEL_ONLY) || defined(ASCENDC_TPL_KERNEL)
#define ASCENDC_TPL_ARGS_DECL(...)
#define ASCENDC_TPL_SEL(...)
#else
#include "sdk/host/op/standard_headers.h"
#include "sdk/host/op/template_key.h"

// Tiling code has using-directives for it.
namespace AscendC {
}

#define ASCENDC_TPL_DTYPE_DECL(name, ...) \
    ::cubelab::op::KeyField               \
    {                                     \
        #name, 8, false, {}               \
    }
#define ASCENDC_TPL_DATATYPE_DECL(name, ...) \
    ::cubelab::op::KeyField                  \
    {                                        \
        #name, 8, false, {}                  \
    }
#define ASCENDC_TPL_FORMAT_DECL(name, ...) \
    ::cubelab::op::KeyField                \
    {                                      \
        #name, 8, false, {}                \
    }
#define ASCENDC_TPL_KERNEL_TYPE_DECL(name, ...) \
    ::cubelab::op::KeyField                     \
    {                                           \
        #name, 8, false, {}                     \
    }
#define ASCENDC_TPL_BOOL_DECL(name, ...) \
    ::cubelab::op::KeyField              \
    {                                    \
        #name, 1, false, {}              \
    }
#define ASCENDC_TPL_UINT_DECL(name, bits, ...)                                                     \
    ::cubelab::op::KeyField                                                                        \
    {                                                                                              \
        #name, bits, true, ::cubelab::op::ExpandKeyValues(::cubelab::op::KeyValues({__VA_ARGS__})) \
    }
#define ASCENDC_TPL_ARGS_DECL(name, ...) \
    static const std::vector<::cubelab::op::KeyField> g_tilingDeclareParams { __VA_ARGS__ }
#define ASCENDC_TPL_SEL(...)

#define GET_TPL_TILING_KEY(...) ::cubelab::op::EncodeKey(g_tilingDeclareParams, ::cubelab::op::KeyValues({__VA_ARGS__}))
#define ASCENDC_TPL_SEL_PARAM(context, ...) (context)->SetTilingKey(GET_TPL_TILING_KEY(__VA_ARGS__))
#endif
