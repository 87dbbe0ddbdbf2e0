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
    uint8_t unitFlag = 0;
    bool cmatrixSource = false;
    bool cmatrixInitVal = true;
    bool isBias = false;  // the old way to accumulate
    bool kDirectionAlign = false;
    bool CUBELAB_3510_FIELD(disableGemv) = false;
    // Neither architecture reads these (documented).
    int32_t fmOffset = 0;
    bool enSsparse = false, enWinogradA = false, enWinogradB = false;
};

/// The card packs these into a word, which saves its scalar unit some work.
struct MmadBitModeParams : MmadParams {
    MmadBitModeParams(const MmadParams& params = {}) : MmadParams(params) {}

#if CUBELAB_3510_OR_HOST
    CUBELAB_ACCESSORS(M, m)
    CUBELAB_ACCESSORS(K, k)
    CUBELAB_ACCESSORS(N, n)
    CUBELAB_ACCESSORS(UnitFlag, unitFlag)
    CUBELAB_ACCESSORS(DisableGemv, disableGemv)
    CUBELAB_ACCESSORS(CmatrixSource, cmatrixSource)
    CUBELAB_ACCESSORS(CmatrixInitVal, cmatrixInitVal)
#endif
};

}  // namespace AscendC
