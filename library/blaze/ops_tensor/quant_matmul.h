// ops-tensor's quantised matmuls: scaled in Fixpipe, MX, and grouped MX.
#pragma once

#include "blaze/ops_tensor/adapter.h"

namespace Blaze::Gemm {

enum class QuantMode : uint32_t {
    DEFAULT = 0,
    PERTENSOR_MODE = 1,
    PERCHANNEL_MODE = 2,
    PERTOKEN_MODE = 4,
    MX_PERGROUP_MODE = 8,
    PERBLOCK_MODE = 16,
    PERGROUP_MODE = 32
};

}

namespace Blaze::Gemm::Block {

struct QuantMmadParams {
    GM_ADDR aGmAddr = nullptr;
    GM_ADDR bGmAddr = nullptr;
    GM_ADDR cGmAddr = nullptr;
    GM_ADDR biasGmAddr = nullptr;
    GM_ADDR scaleAGmAddr = nullptr;
    GM_ADDR scaleBGmAddr = nullptr;

    __aicore__ inline GemmOperands Operands(bool withBias) const
    {
        return {aGmAddr, bGmAddr, cGmAddr, withBias ? biasGmAddr : nullptr, nullptr, scaleAGmAddr, scaleBGmAddr};
    }
};

template <>
struct MmadParamsOf<KernelMmadWithScaleFixpipeQuant> {
    using Type = QuantMmadParams;
};
template <>
struct MmadParamsOf<KernelMmadWithScaleMx> {
    using Type = QuantMmadParams;
};
template <>
struct MmadParamsOf<KernelGroupedMmadWithScaleMx> {
    using Type = QuantMmadParams;
};

template <class Size>
struct TailSplitParams {
    Size baseM = 0, baseN = 0;
    Size mTailTile = 1, nTailTile = 1;
    Size mBaseTailSplitCnt = 1, nBaseTailSplitCnt = 1;
    Size mTailMain = 0, nTailMain = 0;
};

template <class ProblemShape, uint64_t FULL_LOAD, class LayoutA, class LayoutB, class AType>
struct BlockSchedulerQuantBatchMatmulV3 {
    using Params = TailSplitParams<int64_t>;
};

struct BlockSchedulerGmmSwatWithTailSplit {};

}  // namespace Blaze::Gemm::Block

namespace Blaze::Gemm::OpsTensor {

template <class BlockMmad, class Params>
__aicore__ inline void RunBatches(const Params& params, GemmOperands operands, uint64_t l1K, uint64_t l1Buffers)
{
    const auto& tiling = params.qbmmParams;
    operands.placeA.batches = {{tiling.batchA1, tiling.batchA2, tiling.batchA3, tiling.batchA4}};
    operands.placeB.batches = {{tiling.batchB1, tiling.batchB2, tiling.batchB3, tiling.batchB4}};
    operands.placeC.batches = {{tiling.batchC1, tiling.batchC2, tiling.batchC3, tiling.batchC4}};
    operands.biasBatches = tiling.biasThreeDim == 0 ? ONE_FOR_ALL_BATCHES : BatchDims{};
    Run<BlockMmad>(
        ShapeOf(params.problemShape), operands,
        {tiling.baseM, tiling.baseN, tiling.baseK, l1K, l1Buffers, tiling.dbL0C,
         static_cast<uint64_t>(params.schParams.mTailTile), static_cast<uint64_t>(params.schParams.nTailTile)});
}

/// A bfloat16 is the top of a float, and an encoded scale has the float in its low half.
template <class Stored>
__aicore__ inline float ReadScale(GM_ADDR address)
{
    const uint32_t bits = sizeof(Stored) == 2 ? uint32_t{GlobalAt<uint16_t>(address).GetValue(0)} << 16
                                              : GlobalAt<uint32_t>(address).GetValue(0);
    return __builtin_bit_cast(float, bits);
}

}  // namespace Blaze::Gemm::OpsTensor

namespace Blaze::Gemm::Kernel {

template <class ProblemShape, class BlockMmad, class BlockEpilogue, class BlockScheduler>
class GemmUniversal<ProblemShape, BlockMmad, BlockEpilogue, BlockScheduler,
                    ForSchedule<BlockMmad, KernelMmadWithScaleFixpipeQuant>> {
public:
    struct QBMMTiling {
        uint32_t batchA1, batchA2, batchA3, batchA4, batchB1, batchB2, batchB3, batchB4, batchC1, batchC2, batchC3,
            batchC4;
        uint32_t biasThreeDim, x1QuantMode, x2QuantMode, kAL1, kBL1, nBufferNum, baseM, baseN, baseK, isBias, dbL0C;
        uint32_t bMustHitL2 = 1;
    };

    struct Params {
        ProblemShape problemShape;
        typename BlockMmad::Params mmadParams;
        typename BlockScheduler::Params schParams;
        QBMMTiling qbmmParams;
    };

    __aicore__ inline void operator()(const Params& params) const
    {
        const QBMMTiling& tiling = params.qbmmParams;
        const QuantMode ofA{tiling.x1QuantMode};
        const QuantMode ofB{tiling.x2QuantMode};
        ascendc_assert(ofA == QuantMode::DEFAULT ? ofB <= QuantMode::PERCHANNEL_MODE
                                                 : ofA == QuantMode::PERTENSOR_MODE && ofB == ofA,
                       "Fixpipe takes one scale for B, one for each of its columns, or one each for A and B");
        GemmOperands operands = params.mmadParams.Operands(tiling.isBias != 0);
        if (ofB == QuantMode::PERTENSOR_MODE) {
            operands.scale = OpsTensor::ReadScale<typename BlockMmad::ScaleType>(operands.scaleB) *
                             (ofA == ofB ? OpsTensor::ReadScale<float>(operands.scaleA) : 1);
        }
        operands.scaleB = ofB == QuantMode::PERCHANNEL_MODE ? operands.scaleB : nullptr;
        OpsTensor::RunBatches<BlockMmad>(params, operands, Tiling::Smaller(tiling.kAL1, tiling.kBL1),
                                         tiling.nBufferNum);
    }
};

template <class ProblemShape, class BlockMmad, class BlockEpilogue, class BlockScheduler>
class GemmUniversal<ProblemShape, BlockMmad, BlockEpilogue, BlockScheduler,
                    ForSchedule<BlockMmad, KernelMmadWithScaleMx>> {
public:
    struct L1Params {
        uint64_t kL1, scaleKL1, l1BufNum;
    };

    struct QBMMTiling {
        uint32_t batchA1, batchA2, batchA3, batchA4, batchB1, batchB2, batchB3, batchB4, batchC1, batchC2, batchC3,
            batchC4;
        uint32_t biasThreeDim, baseM, baseN, baseK, isBias, dbL0C;
        uint32_t bMustHitL2 = 1;
    };

    struct Params {
        ProblemShape problemShape;
        typename BlockMmad::Params mmadParams;
        L1Params l1Params;
        typename BlockScheduler::Params schParams;
        QBMMTiling qbmmParams;
    };

    __aicore__ inline void operator()(const Params& params) const
    {
        OpsTensor::RunBatches<BlockMmad>(params, params.mmadParams.Operands(params.qbmmParams.isBias != 0),
                                         params.l1Params.kL1, params.l1Params.l1BufNum);
    }
};

/// A transposed A means groups along K.
template <class ProblemShape, class BlockMmad, class BlockEpilogue, class BlockScheduler>
class GemmUniversal<ProblemShape, BlockMmad, BlockEpilogue, BlockScheduler,
                    ForSchedule<BlockMmad, KernelGroupedMmadWithScaleMx>> {
public:
    struct GMMTiling {
        uint32_t groupNum;
        int64_t m, n, k;
        uint32_t baseM, baseN, baseK, kAL1, kBL1, scaleKAL1, scaleKBL1;
        uint8_t isBias, dbL0C, l1BufferStage;
        int8_t groupType;
        uint8_t groupListType;
        uint8_t singleW = 1;
    };

    struct Params {
        ProblemShape problemShape;
        typename BlockMmad::Params mmadParams;
        Block::BlockEpilogueEmpty::Params epilogueParams;
        GM_ADDR groupListGmAddr;
        GMMTiling gmmParams;
    };

    __aicore__ inline void operator()(const Params& params) const
    {
        constexpr Tiling::Format A = FormatOf<typename BlockMmad::LayoutA>::value;
        constexpr Tiling::Format B = FormatOf<typename BlockMmad::LayoutB>::value;
        // A program that takes its layouts at run time instantiates every pair of them, also those it never launches.
        if constexpr (A == Tiling::Format::ND) {
            Run<GroupAxis::M>(params);
        } else if constexpr (A == Tiling::Format::DN && B == Tiling::Format::ND) {
            ascendc_assert(params.gmmParams.singleW != 0, "groups along K share one B, so it cannot be a tensor list");
            Run<GroupAxis::K>(params);
        } else {
            ascendc_assert(false, "MX groups need A in ND, to lie along M, or A in DN and B in ND, to lie along K");
        }
    }

private:
    template <GroupAxis AXIS>
    __aicore__ inline static void Run(const Params& params)
    {
        const GMMTiling& tiling = params.gmmParams;
        const Block::Groups groups = {params.groupListGmAddr, Block::GroupList{tiling.groupListType}};
        const int64_t total = groups.Total(tiling.groupNum);
        GemmOperands operands = params.mmadParams.Operands(tiling.isBias != 0);
        operands.placeB.listed = tiling.singleW == 0;
        OpsTensor::Run<BlockMmad, Block::BlockEpilogueEmpty, Block::BlockSchedulerGrouped<AXIS>>(
            {AXIS == GroupAxis::M ? total : tiling.m, tiling.n, AXIS == GroupAxis::K ? total : tiling.k,
             int64_t{tiling.groupNum}},
            operands,
            {tiling.baseM, tiling.baseN, tiling.baseK, AscendC::Std::min(tiling.kAL1, tiling.kBL1),
             tiling.l1BufferStage, tiling.dbL0C},
            groups);
    }
};

}  // namespace Blaze::Gemm::Kernel
