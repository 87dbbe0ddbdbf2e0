// CumSum: running sums along the rows or down the columns of a matrix.
#pragma once

#include "sdk/high_level/work_buffer.h"

namespace AscendC {

enum class CumSumAlgorithm { CUMSUM_ALGORITHM_LINEBYLINE, CUMSUM_ALGORITHM_SKLANSKY };

struct CumSumConfig {
    bool isLastAxis = true;
    bool isReuseSource = false;
    bool outputLastRow = false;
    CumSumAlgorithm algorithm = CumSumAlgorithm::CUMSUM_ALGORITHM_LINEBYLINE;
};
inline constexpr CumSumConfig defaultCumSumConfig = {true, false, true};

struct CumSumInfo {
    uint32_t outter = 0;
    uint32_t inner = 0;
};

}  // namespace AscendC

namespace cubelab::sdk::high_level {

CUBELAB_VECTOR_LOWERING void SumCumulatively(const Operand& to, const Operand& lastRow, const Operand& from,
                                             const WorkBuffer& work, AscendC::CumSumInfo shape,
                                             AscendC::CumSumConfig config);

}  // namespace cubelab::sdk::high_level

namespace AscendC {

template <class T, const CumSumConfig& CONFIG = defaultCumSumConfig>
CUBELAB_API void CumSum(const LocalTensor<T>& dst, const LocalTensor<T>& lastRow, const LocalTensor<T>& src,
                        const LocalTensor<uint8_t>& work, const CumSumInfo& info)
{
    cubelab::sdk::high_level::SumCumulatively(dst.Operand(), lastRow.Operand(), src.Operand(), work, info,
                                              CUBELAB_VALUE_OF(CONFIG));
}

template <class T, const CumSumConfig& CONFIG = defaultCumSumConfig>
CUBELAB_API void CumSum(const LocalTensor<T>& dst, const LocalTensor<T>& lastRow, const LocalTensor<T>& src,
                        const CumSumInfo& info)
{
    cubelab::sdk::high_level::SumCumulatively(dst.Operand(), lastRow.Operand(), src.Operand(), {}, info,
                                              CUBELAB_VALUE_OF(CONFIG));
}

}  // namespace AscendC
