// ops-tensor's batched matmuls: with broadcast, and with the batch axis inside the rows.
#pragma once

#include "blaze/ops_tensor/matmul.h"

namespace Blaze::Gemm::Block {

template <>
struct MmadParamsOf<KernelMmadMultiBlockBmmBroadcast> {
    using Type = BasicMmadParams;
};
template <>
struct MmadParamsOf<KernelMmadMultiBlockTBMM> {
    using Type = BasicMmadParams;
};

template <>
struct MmadParamsOf<KernelIterBatchBroadcast> {
    struct Type {
        GM_ADDR aGmAddr = nullptr;
        GM_ADDR bGmAddr = nullptr;
        GM_ADDR cGmAddr = nullptr;
        GM_ADDR biasGmAddr = nullptr;
        uint64_t m = 0, n = 0, k = 0;
        uint64_t baseM = 0, baseN = 0, baseK = 0;
        uint64_t iterBatchL1 = 1, iterBatchL0 = 1;
    };
};

template <class ProblemShape>
struct BlockSchedulerIterBatchBroadcast {
    struct Params {
        uint32_t baseM = 0, baseN = 0, baseK = 0;
        uint32_t iterBatchL1 = 1, iterBatchL0 = 1;
        uint32_t aBatchDim0 = 1, aBatchDim1 = 1, aBatchDim2 = 1, aBatchDim3 = 1;
        uint32_t bBatchDim0 = 1, bBatchDim1 = 1, bBatchDim2 = 1, bBatchDim3 = 1;
        uint32_t cBatchDim0 = 1, cBatchDim1 = 1, cBatchDim2 = 1, cBatchDim3 = 1;
        uint32_t broadcastAxisA = 4, broadcastAxisB = 4;
        uint8_t isHf32 = 0;
    };
};

}  // namespace Blaze::Gemm::Block

namespace Blaze::Gemm::OpsTensor {

template <class MmadParams, class Dims>
__aicore__ inline GemmOperands Broadcasting(const MmadParams& mmad, const Dims& dims)
{
    GemmOperands operands = OperandsOf(mmad);
    operands.placeA.batches = {{dims.aBatchDim0, dims.aBatchDim1, dims.aBatchDim2, dims.aBatchDim3}};
    operands.placeB.batches = {{dims.bBatchDim0, dims.bBatchDim1, dims.bBatchDim2, dims.bBatchDim3}};
    operands.placeC.batches = {{dims.cBatchDim0, dims.cBatchDim1, dims.cBatchDim2, dims.cBatchDim3}};
    return operands;
}

}  // namespace Blaze::Gemm::OpsTensor

namespace Blaze::Gemm::Kernel {

template <class ProblemShape, class BlockMmad, class BlockEpilogue, class BlockScheduler>
class GemmUniversal<ProblemShape, BlockMmad, BlockEpilogue, BlockScheduler,
                    ForSchedule<BlockMmad, KernelMmadMultiBlockBmmBroadcast>> {
public:
    struct BatchInfo {
        uint32_t aBatchDim0 = 1, bBatchDim0 = 1, cBatchDim0 = 1;
        uint32_t aBatchDim1 = 1, bBatchDim1 = 1, cBatchDim1 = 1;
        uint32_t aBatchDim2 = 1, bBatchDim2 = 1, cBatchDim2 = 1;
        uint32_t aBatchDim3 = 1, bBatchDim3 = 1, cBatchDim3 = 1;
        uint32_t biasBatchDimAll = 1;
    };

    struct Params {
        ProblemShape problemShape;
        typename BlockMmad::Params mmadParams;
        Block::BlockEpilogueEmpty::Params epilogueParams;
        typename BlockScheduler::Params schParams;
        BatchInfo batchInfo;
    };

    __aicore__ inline void operator()(const Params& params) const
    {
        GemmOperands operands = OpsTensor::Broadcasting(params.mmadParams, params.batchInfo);
        operands.biasBatches = params.batchInfo.biasBatchDimAll == 1 ? ONE_FOR_ALL_BATCHES : BatchDims{};
        OpsTensor::Run<BlockMmad>(OpsTensor::ShapeOf(params.problemShape), operands,
                                  BlockScheduler::RequestOf(params.mmadParams, params.schParams));
    }
};

/// Takes one batch at a time, with as many in flight as iterBatchL1 asks for.
template <class ProblemShape, class BlockMmad, class BlockEpilogue, class BlockScheduler>
class GemmUniversal<ProblemShape, BlockMmad, BlockEpilogue, BlockScheduler,
                    ForSchedule<BlockMmad, KernelIterBatchBroadcast>> {
public:
    struct Params {
        ProblemShape problemShape;
        typename BlockMmad::Params mmadParams;
        Block::BlockEpilogueEmpty::Params epilogueParams;
        typename BlockScheduler::Params schedulerParams;
    };

    __aicore__ inline void operator()(const Params& params) const
    {
        const auto& tiles = params.schedulerParams;
        OpsTensor::Run<BlockMmad>(
            OpsTensor::ShapeOf(params.problemShape), OpsTensor::Broadcasting(params.mmadParams, tiles),
            {tiles.baseM, tiles.baseN, tiles.baseK, tiles.baseK, 2ULL * tiles.iterBatchL1, 1, 1, 1, tiles.isHf32 != 0});
    }
};

/// C is [split, M, batch / split, N], and A may be [M, batch, K].
template <class ProblemShape, class BlockMmad, class BlockEpilogue, class BlockScheduler>
class GemmUniversal<ProblemShape, BlockMmad, BlockEpilogue, BlockScheduler,
                    ForSchedule<BlockMmad, KernelMmadMultiBlockTBMM>> {
public:
    using Params = FourParams<ProblemShape, BlockMmad, BlockEpilogue, BlockScheduler>;

    __aicore__ inline void operator()(const Params& params) const
    {
        using AscendC::Std::get;
        using A = typename BlockMmad::AType;
        const MatmulShape shape = OpsTensor::ShapeOf(params.problemShape);
        const int64_t m = get<0>(shape), n = get<1>(shape), k = get<2>(shape), batch = get<3>(shape);
        const int64_t inner = batch / Tiling::Larger(get<4>(params.problemShape), 1);
        GemmOperands operands = OpsTensor::OperandsOf(params.mmadParams);
        const bool permuted = BlockMmad::DispatchPolicy::NON_CONTIGUOUS_TYPE == NON_CONTIGUOUS_TYPE_PERM_X1;
        operands.placeA = {{}, permuted ? batch * k : 0, permuted ? k : m * k};
        operands.placeC = {{}, inner * n, n};
        for (int64_t first = 0; first < batch; first += inner) {
            OpsTensor::Run<BlockMmad>({m, n, k, inner}, operands,
                                      BlockScheduler::RequestOf(params.mmadParams, params.schParams));
            operands.a += inner * operands.placeA.batchStride * sizeof(A);
            operands.b += inner * Tiling::StoredBytes(MATRIX<A, typename BlockMmad::LayoutB>, k, n);
            operands.c += inner * m * n * sizeof(typename BlockMmad::CType);
        }
    }
};

}  // namespace Blaze::Gemm::Kernel
