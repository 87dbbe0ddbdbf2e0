// MatmulKernel: the three-part kernel, for a block of one's own.
#pragma once

#include "blaze/gemm/kernel/kernel_universal.h"

namespace Blaze::Gemm::Kernel {

/// Cuts M and N, and leaves K to the block. The block names AType, LayoutA, BType, LayoutB, CType and LayoutC, is
/// constructed from the GemmConfig, and is called with the tensors c, a and b of each tile and its shape (m, n, k).
template <class ProblemShape, class BlockMmad, class BlockScheduler>
class MatmulKernel {
    using Types = Block::BlockMmad<MatmulTunable<>, typename BlockMmad::AType, typename BlockMmad::LayoutA,
                                   typename BlockMmad::BType, typename BlockMmad::LayoutB, typename BlockMmad::CType,
                                   typename BlockMmad::LayoutC>;

    /// Stands where the main loop would.
    class OwnLoop {
    public:
        template <class Output>
        __aicore__ inline OwnLoop(const Launch& launch, Output& /*output*/) : launch_(launch), block_(launch.config)
        {
        }

        __aicore__ inline void operator()(const Tiling::Work& work)
        {
            const Launch& all = launch_;
            block_(GmTile<typename Types::CType, typename Types::LayoutC>(all.c.ForBatch(work.batch), all.c.storage,
                                                                          work.row, work.column, work.m, work.n),
                   GmTile<typename Types::AType, typename Types::LayoutA>(all.a.ForBatch(work.batch), all.a.storage,
                                                                          work.row, work.depth, work.m, work.k),
                   GmTile<typename Types::BType, typename Types::LayoutB>(all.b.ForBatch(work.batch), all.b.storage,
                                                                          work.depth, work.column, work.k, work.n),
                   AscendC::Te::MakeShape(work.m, work.n, work.k));
        }

    private:
        const Launch& launch_;
        BlockMmad block_;
    };

    struct OwnBlock : Types {
        template <class Output>
        using Loop = OwnLoop;
    };

    using Universal = GemmUniversal<ProblemShape, OwnBlock, void, BlockScheduler>;

public:
    using Params = typename Universal::Params;

    BLAZE_HOST_DEVICE static Tiling::GemmProblem Problem(const ProblemShape& shape)
    {
        return Universal::Problem(shape);
    }
    __aicore__ inline void operator()(const Params& params) const { Universal{}(params); }
};

/// With the library's block, it is GemmUniversal without an epilogue.
template <class ProblemShape, class BlockScheduler, class... Arguments>
class MatmulKernel<ProblemShape, Block::BlockMmad<Arguments...>, BlockScheduler>
    : public GemmUniversal<ProblemShape, Block::BlockMmad<Arguments...>, Block::BlockEpilogueEmpty, BlockScheduler> {};

}  // namespace Blaze::Gemm::Kernel
