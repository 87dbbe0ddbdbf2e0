// The parameters of Mmad.
#pragma once

#include "sdk/types/front.h"

namespace AscendC {

struct MmadParams {
    MmadParams() = default;
    MmadParams(int32_t rows, int32_t columns, int32_t depth, uint8_t flag, bool fromBiasTable, bool fromZero)
        : m(rows), n(columns), k(depth), unitFlag(flag), cmatrixSource(fromBiasTable), cmatrixInitVal(fromZero)
    {
    }
    MmadParams(int32_t rows, int32_t columns, int32_t depth, bool accumulates, int32_t /*fmOffset*/, bool /*enSsparse*/,
               bool /*enWinogradA*/, bool /*enWinogradB*/)
        : m(rows), n(columns), k(depth), isBias(accumulates)
    {
    }

    cubelab::Wide<uint16_t> m = 0, n = 0, k = 0;
    bool isBias = false;  // the old way to accumulate
    // Neither architecture reads these four (documented).
    int32_t fmOffset = 0;
    bool enSsparse = false, enWinogradA = false, enWinogradB = false;
    uint8_t unitFlag = 0;
    bool kDirectionAlign = false;
    bool cmatrixSource = false;
    bool cmatrixInitVal = true;
    bool CUBELAB_3510_FIELD(disableGemv) = false;
};

}  // namespace AscendC
