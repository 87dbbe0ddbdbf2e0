// The Transpose that takes a tiling, and TransData. Both move a tensor from one layout to another.
#pragma once

#include "sdk/high_level/work_buffer.h"
#include "sdk/types/data_format.h"
#include "sdk/types/layout_tiling.h"
#include "sdk/types/transpose_params.h"
#include "sdk/types/tuple.h"

namespace AscendC {

template <class From, class To>
struct TransDataParams {
    From srcLayout;
    To dstLayout;
};

}  // namespace AscendC

namespace cubelab::sdk::high_level {

CUBELAB_VECTOR_LOWERING void TransposeByTiling(const char* api, const Operand& to, const Operand& from,
                                               AscendC::TransposeType type, const ConfusionTransposeTiling& tiling,
                                               const WorkBuffer& work);

/// `shape` is N, C, D, H and W.
CUBELAB_VECTOR_LOWERING void ChangeFormat(const Operand& to, const Operand& from,
                                          const AscendC::TransDataConfig& config, const int64_t (&shape)[5],
                                          const WorkBuffer& work);

template <const AscendC::TransDataConfig& CONFIG, class Params>
CUBELAB_API void ChangeFormat(const Operand& to, const Operand& from, const Params& params, const WorkBuffer& work)
{
    using AscendC::Std::get;
    const auto shape = get < CONFIG.srcFormat == AscendC::DataFormat::NCDHW
                           ? 0
                           : 1 > (AscendC::MakeShape(params.srcLayout.GetShape(), params.dstLayout.GetShape()));
    ChangeFormat(to, from, CUBELAB_VALUE_OF(CONFIG),
                 {int64_t(get<0>(shape)), int64_t(get<1>(shape)), int64_t(get<2>(shape)), int64_t(get<3>(shape)),
                  int64_t(get<4>(shape))},
                 work);
}

}  // namespace cubelab::sdk::high_level

// clang-format off
// The dots are the source, and the work buffer if there is one.
#define CUBELAB_TRANSPOSE(Name, work, ...)                                                                             \
    template <class T>                                                                                                 \
    CUBELAB_API void Name(const LocalTensor<T>& dst, __VA_ARGS__, TransposeType type,                                  \
                          const tiling::ConfusionTransposeTiling& tiling)                                              \
    {                                                                                                                  \
        cubelab::sdk::high_level::TransposeByTiling(#Name, dst.Operand(), src.Operand(), type, tiling, work);          \
    }
#define CUBELAB_LAYOUT_FORMS(work, ...)                                                                                \
    CUBELAB_TRANSPOSE(Transpose, work, __VA_ARGS__)                                                                    \
    CUBELAB_TRANSPOSE(ConfusionTranspose, work, __VA_ARGS__)                                                           \
    template <const TransDataConfig& CONFIG, class T, class From, class To>                                            \
    CUBELAB_API void TransData(const LocalTensor<T>& dst, __VA_ARGS__, const TransDataParams<From, To>& params)        \
    {                                                                                                                  \
        cubelab::sdk::high_level::ChangeFormat<CONFIG>(dst.Operand(), src.Operand(), params, work);                    \
    }

namespace AscendC {

CUBELAB_LAYOUT_FORMS({}, const LocalTensor<T>& src)
CUBELAB_LAYOUT_FORMS(work, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work)
// clang-format on

}  // namespace AscendC

#undef CUBELAB_TRANSPOSE
#undef CUBELAB_LAYOUT_FORMS
