// TCubeTiling, which the host fills and the Matmul object follows. Programs pass it as bytes, so its order is fixed.
#pragma once

#include <cstdint>

#include "sdk/types/layout_tiling.h"
#include "sdk/types/norm_tiling.h"
#include "sdk/types/softmax_tiling.h"
#include "sdk/types/sort_params.h"

// clang-format off
#define CUBELAB_MATMUL_TILING_FIELDS(FIELD)                                                                            \
    FIELD(usedCoreNum) FIELD(M) FIELD(N) FIELD(Ka) FIELD(Kb) FIELD(singleCoreM) FIELD(singleCoreN) FIELD(singleCoreK)  \
    FIELD(baseM) FIELD(baseN) FIELD(baseK) FIELD(depthA1) FIELD(depthB1) FIELD(stepM) FIELD(stepN) FIELD(isBias)       \
    FIELD(transLength) FIELD(iterateOrder) FIELD(shareMode) FIELD(shareL1Size) FIELD(shareL0CSize) FIELD(shareUbSize)  \
    FIELD(batchM) FIELD(batchN) FIELD(singleBatchM) FIELD(singleBatchN) FIELD(stepKa) FIELD(stepKb)                    \
    FIELD(depthAL1CacheUB) FIELD(depthBL1CacheUB) FIELD(dbL0A) FIELD(dbL0B) FIELD(dbL0C)                               \
    FIELD(ALayoutInfoB) FIELD(ALayoutInfoS) FIELD(ALayoutInfoN) FIELD(ALayoutInfoG) FIELD(ALayoutInfoD)                \
    FIELD(BLayoutInfoB) FIELD(BLayoutInfoS) FIELD(BLayoutInfoN) FIELD(BLayoutInfoG) FIELD(BLayoutInfoD)                \
    FIELD(CLayoutInfoB) FIELD(CLayoutInfoS1) FIELD(CLayoutInfoN) FIELD(CLayoutInfoG) FIELD(CLayoutInfoS2)              \
    FIELD(BatchNum) FIELD(mxTypePara)
// clang-format on

namespace AscendC::tiling {

struct TCubeTiling {
#define CUBELAB_MATMUL_DECLARE(name) int32_t name = 0;
    CUBELAB_MATMUL_TILING_FIELDS(CUBELAB_MATMUL_DECLARE)
#undef CUBELAB_MATMUL_DECLARE
};

}  // namespace AscendC::tiling

using AscendC::tiling::TCubeTiling;
