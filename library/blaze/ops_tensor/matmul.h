// ops-tensor's matmuls without quantisation: basic, full load, Fixpipe-optimised and stream-K.
#pragma once

#include "blaze/ops_tensor/adapter.h"

namespace Blaze::Gemm::Block {

struct BasicMmadParams {
    GM_ADDR aGmAddr = nullptr;
    GM_ADDR bGmAddr = nullptr;
    GM_ADDR cGmAddr = nullptr;
    GM_ADDR biasGmAddr = nullptr;
    GM_ADDR groupListGmAddr = nullptr;
    GM_ADDR workspaceGmAddr = nullptr;
    uint64_t ml1 = 0, nl1 = 0, kl1 = 0;
    uint32_t ml0 = 0, nl0 = 0, kl0 = 0;
    uint32_t l1Stages = 2;
    uint16_t l0cStages = 1;
};

struct AFullLoadMmadParams {
    GM_ADDR aGmAddr = nullptr;
    GM_ADDR bGmAddr = nullptr;
    GM_ADDR cGmAddr = nullptr;
    GM_ADDR biasGmAddr = nullptr;
    uint64_t k = 0, ml1 = 0, kl1 = 0;
    uint32_t ml0 = 0, nl0 = 0, kl0 = 0;
    uint32_t l1Stages = 2;
    uint16_t l0cStages = 1;
};

struct BFullLoadMmadParams {
    GM_ADDR aGmAddr = nullptr;
    GM_ADDR bGmAddr = nullptr;
    GM_ADDR cGmAddr = nullptr;
    GM_ADDR biasGmAddr = nullptr;
    GM_ADDR groupListGmAddr = nullptr;
    GM_ADDR workspaceGmAddr = nullptr;
    uint64_t k = 0, ml1 = 0, nl1 = 0, kl1 = 0;
    uint32_t ml0 = 0, nl0 = 0, kl0 = 0;
    uint32_t l1Stages = 2;
    uint16_t l0cStages = 1;
    uint64_t splitM = 0;
    uint8_t ubDB = 1;
};

template <>
struct MmadParamsOf<KernelMmadMultiBlockBasic> {
    using Type = BasicMmadParams;
};
template <>
struct MmadParamsOf<KernelMultiBlockStreamK> {
    using Type = BasicMmadParams;
};
template <>
struct MmadParamsOf<KernelMmadMultiBlockAFullLoad> {
    using Type = AFullLoadMmadParams;
};
template <>
struct MmadParamsOf<KernelMmadMultiBlockBFullLoad> {
    using Type = BFullLoadMmadParams;
};

template <class ProblemShape, int64_t FULL_LOAD = 0, bool IS_FP32 = false, bool IS_ND = true>
struct BlockSchedulerMatmulBasic {
    struct Params {
        uint32_t mL1 = 0, nL1 = 0, kL1 = 0;
        uint32_t baseM = 0, baseN = 0, baseK = 0;
        uint32_t mTailCnt = 0, nTailCnt = 0;
        uint32_t mBaseTailSplitCnt = 1, nBaseTailSplitCnt = 1;
        uint32_t mTailMain = 1, nTailMain = 1;
        uint8_t isHf32 = 0;
        uint32_t l2CacheMode = L2_CACHE_DEFAULT;
        uint32_t sliceM = 0, srcNdStride = 0, innerBatch = 1;
    };

    template <class MmadParams>
    __aicore__ inline static OpsTensor::TilingRequest RequestOf(const MmadParams& mmad, const Params& own)
    {
        ascendc_assert((own.sliceM == 0 || own.srcNdStride == 1) && own.innerBatch <= 1,
                       "sliceM and innerBatch are not supported");
        return {own.baseM,      own.baseN,    own.baseK,    own.kL1,        mmad.l1Stages,
                mmad.l0cStages, own.mTailCnt, own.nTailCnt, own.isHf32 != 0};
    }
};

template <class ProblemShape>
struct BlockSchedulerMatmulStreamK {
    struct Params {
        uint32_t usedCoreNum = 0;
        uint32_t baseM = 0, baseN = 0, baseK = 0;
        uint32_t singleCoreK = 0, kL1 = 0;
        uint8_t isHf32 = 0;
        uint32_t l2CacheMode = L2_CACHE_DEFAULT;
    };
};

template <class Sum, class C, class Policy>
struct BlockEpilogueMatmulStreamK {
    struct Params {
        GM_ADDR cGmAddr = nullptr;
        GM_ADDR workspaceGmAddr = nullptr;
    };
};

/// Only moves C, which Fixpipe does here by itself.
template <class Out, class In, class Policy>
struct BlockEpilogueFixpipe {
    static_assert(AscendC::Std::is_same_v<Out, In>, "BlockEpilogueFixpipe does not cast: give BlockMmad the type of C");
    struct Params {
        GM_ADDR outGmAddr = nullptr;
    };
};

template <class Epilogue>
inline constexpr bool ONLY_MOVES = AscendC::Std::is_same_v<Epilogue, BlockEpilogueEmpty>;
template <class... Arguments>
inline constexpr bool ONLY_MOVES<BlockEpilogueFixpipe<Arguments...>> = true;

}  // namespace Blaze::Gemm::Block

namespace Blaze::Epilogue::Block {
using Gemm::Block::BlockEpilogueFixpipe;
using Gemm::Block::BlockEpilogueMatmulStreamK;
}  // namespace Blaze::Epilogue::Block

namespace Blaze::Gemm::Kernel {

template <class ProblemShape, class BlockMmad, class BlockEpilogue, class BlockScheduler>
struct FourParams {
    ProblemShape problemShape;
    typename BlockMmad::Params mmadParams;
    typename EpilogueOrEmpty<BlockEpilogue>::Params epilogueParams;
    typename BlockScheduler::Params schParams;
};

template <class ProblemShape, class BlockMmad, class BlockEpilogue, class BlockScheduler>
class GemmUniversal<
    ProblemShape, BlockMmad, BlockEpilogue, BlockScheduler,
    ForSchedule<BlockMmad, KernelMmadMultiBlockBasic, KernelMmadMultiBlockAFullLoad, KernelMmadMultiBlockBFullLoad>> {
    using Epilogue = EpilogueOrEmpty<BlockEpilogue>;
    static_assert(Block::ONLY_MOVES<Epilogue>, "this policy has no epilogue: use MatmulTunable");

public:
    using Params = FourParams<ProblemShape, BlockMmad, BlockEpilogue, BlockScheduler>;

    __aicore__ inline void operator()(const Params& params) const
    {
        GemmOperands operands = OpsTensor::OperandsOf(params.mmadParams);
        if constexpr (!AscendC::Std::is_same_v<Epilogue, Block::BlockEpilogueEmpty>) {
            operands.c = params.epilogueParams.outGmAddr;
        }
        OpsTensor::Run<BlockMmad>(OpsTensor::ShapeOf(params.problemShape), operands,
                                  BlockScheduler::RequestOf(params.mmadParams, params.schParams));
    }
};

template <class ProblemShape, class BlockMmad, class BlockEpilogue, class BlockScheduler>
class GemmUniversal<ProblemShape, BlockMmad, BlockEpilogue, BlockScheduler,
                    ForSchedule<BlockMmad, KernelMultiBlockStreamK>> {
public:
    using Params = FourParams<ProblemShape, BlockMmad, BlockEpilogue, BlockScheduler>;

    __aicore__ inline void operator()(const Params& params) const
    {
        const auto& mmad = params.mmadParams;
        const auto& tiles = params.schParams;
        GemmOperands operands = OpsTensor::OperandsOf(mmad);
        operands.workspace = mmad.workspaceGmAddr;
        OpsTensor::Run<BlockMmad, Block::BlockEpilogueVector<>>(
            OpsTensor::ShapeOf(params.problemShape), operands,
            {tiles.baseM, tiles.baseN, tiles.baseK, tiles.kL1, mmad.l1Stages, mmad.l0cStages, 1, 1, tiles.isHf32 != 0,
             true});
    }
};

template <class ProblemShape, class BlockMmad, class BlockEpilogue, class BlockScheduler>
using KernelMatmulBasic = GemmUniversal<ProblemShape, BlockMmad, BlockEpilogue, BlockScheduler>;

}  // namespace Blaze::Gemm::Kernel
