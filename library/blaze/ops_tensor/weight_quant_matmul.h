// ops-tensor's MX matmuls with 8-bit activations and 4-bit weights, plain and grouped.
#pragma once

#include "blaze/ops_tensor/quant_matmul.h"

namespace Blaze::Gemm::Block {

template <>
struct MmadParamsOf<KernelMixWithWeightPrologue> {
    struct Type {
        GM_ADDR aGmAddr = nullptr;
        GM_ADDR scaleAGmAddr = nullptr;
        GM_ADDR scaleBGmAddr = nullptr;
        GM_ADDR cGmAddr = nullptr;
        AscendC::Te::Shape<int64_t, int64_t, int64_t, int64_t> l1TileShape;
        AscendC::Te::Shape<int64_t, int64_t, int64_t> l0TileShape;
        uint64_t l1BufferNum = 2;
        bool hasBias = false;
    };
};

template <>
struct MmadParamsOf<KernelGroupedMixWithWeightPrologue> {
    struct Type {
        GM_ADDR aGmAddr = nullptr;
        GM_ADDR scaleAGmAddr = nullptr;
        GM_ADDR scaleBGmAddr = nullptr;
        GM_ADDR biasGmAddr = nullptr;
        GM_ADDR cGmAddr = nullptr;
    };
};

template <class ProblemShape>
struct BlockSchedulerMatmulSwatWithTailSplit {
    using Params = TailSplitParams<uint64_t>;
};

}  // namespace Blaze::Gemm::Block

namespace Blaze::Gemm::Kernel {

template <class ProblemShape, class BlockMmad, class BlockEpilogue, class BlockScheduler>
class GemmUniversal<ProblemShape, BlockMmad, BlockEpilogue, BlockScheduler,
                    ForSchedule<BlockMmad, KernelMixWithWeightPrologue>> {
public:
    struct PrologueParams {
        GM_ADDR bGmAddr;
        GM_ADDR biasGmAddr;
        uint64_t kBubSize, nBubSize;
    };

    struct Params {
        ProblemShape problemShape;
        typename BlockMmad::Params mmadParams;
        PrologueParams prologueParams;
        typename BlockScheduler::Params schedulerParams;
    };

    __aicore__ inline void operator()(const Params& params) const
    {
        const auto& mmad = params.mmadParams;
        const auto& tiles = params.schedulerParams;
        const PrologueParams& weights = params.prologueParams;
        OpsTensor::Run<BlockMmad, Block::BlockEpilogueVector<>>(
            OpsTensor::ShapeOf(params.problemShape),
            {mmad.aGmAddr, weights.bGmAddr, mmad.cGmAddr, mmad.hasBias ? weights.biasGmAddr : nullptr, nullptr,
             mmad.scaleAGmAddr, mmad.scaleBGmAddr},
            {tiles.baseM, tiles.baseN, static_cast<uint64_t>(AscendC::Std::get<2>(mmad.l0TileShape)),
             static_cast<uint64_t>(AscendC::Std::get<2>(mmad.l1TileShape)), mmad.l1BufferNum, 1, tiles.mTailTile,
             tiles.nTailTile});
    }
};

template <class Shape>
struct BlockSchedulerWqgmmNResplit {
    struct Params {
        uint64_t mainBlockCount, mainBlockSize, firstTailBlockCount, firstTailBlockSize, secondTailBlockCount,
            secondTailBlockSize;
        uint64_t coreNum, cubeNumBlocksN, baseM, nSize;
    };
};

template <class A, class B, class Bias>
struct GroupedWeightPrologueMx {
    struct Params {
        __gm__ B* bGmAddr;
    };
};

/// Its shape is (unused, K, N, groups). With LISTED, the weights, their exponents and the bias are tensor lists.
template <class ProblemShape, class BlockMmad, class BlockScheduler, class BlockEpilogue, class BlockPrologue,
          bool LISTED>
class GmmWeightQuantMxKernel {
public:
    struct Params {
        ProblemShape problemShape;
        typename BlockMmad::Params mmadParams;
        typename BlockScheduler::Params schedulerParams;
        typename BlockPrologue::Params prologueParams;
        GM_ADDR groupListGmAddr;
        uint32_t groupListType;
        uint32_t hasBias;
    };

    __aicore__ inline void operator()(const Params& params) const
    {
        constexpr uint64_t L0_K = 128;
        constexpr uint64_t L1_K = 256;
        const auto& mmad = params.mmadParams;
        const auto& tiles = params.schedulerParams;
        const int64_t k = AscendC::Std::get<1>(params.problemShape);
        const int64_t n = AscendC::Std::get<2>(params.problemShape);
        const int64_t count = AscendC::Std::get<3>(params.problemShape);
        const Block::Groups groups = {params.groupListGmAddr, static_cast<Block::GroupList>(params.groupListType)};
        GemmOperands operands = {mmad.aGmAddr,     reinterpret_cast<GM_ADDR>(params.prologueParams.bGmAddr),
                                 mmad.cGmAddr,     params.hasBias == 0 ? nullptr : mmad.biasGmAddr,
                                 nullptr,          mmad.scaleAGmAddr,
                                 mmad.scaleBGmAddr};
        operands.placeB.listed = operands.biasListed = LISTED;
        const uint64_t width = Tiling::DivideUp(n, Tiling::Larger(tiles.cubeNumBlocksN, 1));
        OpsTensor::Run<BlockMmad, Block::BlockEpilogueVector<>, Block::BlockSchedulerGrouped<GroupAxis::M>>(
            {groups.Total(count), n, k, count}, operands, {tiles.baseM, width, L0_K, L1_K}, groups);
    }
};

}  // namespace Blaze::Gemm::Kernel
