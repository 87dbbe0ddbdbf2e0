// Both ends of the way from a cube core to its two vector cores, which take half of a tile's rows each.
//
// On dav-3510 Fixpipe writes into their UB. dav-2201 has no such path, so tiles pass through slots in the workspace.
// Each slot has a cross-core flag, which says "ready" in one direction and "free" in the other.
#pragma once

#include "blaze/epilogue/block/tile_finisher.h"

namespace Blaze::Epilogue::Block {

/// Stores sums as they are, row-major and `pitch` apart.
template <class Sum, class Sums>
__aicore__ inline void StoreSums(GM_ADDR to, int64_t pitch, const Sums& sums, const Tiling::Work& work,
                                 uint8_t unitFlag)
{
    Te::Copy(Te::MakeCopy(Te::CopyL0C2GM{}).with(Te::FixpipeParams{unitFlag}),
             Gemm::GmTile<Sum, Te::NDExtLayoutPtn>(to, {work.m, pitch}, 0, 0, work.m, work.n), sums);
}

struct ToBothVectorCores {
    using TraitType = AscendC::Te::CopyL0C2UBTrait;
    static constexpr TraitType value = {AscendC::Te::RoundMode::DEFAULT, false, false, AscendC::Te::DUAL_DST_SPLIT_M};
};

template <class Sum>
class Handover {
    static constexpr bool THROUGH_UB = BLAZE_ON_3510;
    static constexpr int32_t SLOTS = THROUGH_UB ? 1 : Tiling::HANDOVER_SLOTS;
    static constexpr pipe_t TAKING_PIPE = THROUGH_UB ? PIPE_V : PIPE_MTE2;
    static constexpr uint16_t FIRST_FLAG = Tiling::MAX_BUFFERS;  // those below are for widened weights

public:
    __aicore__ inline Handover(const Gemm::Launch& launch, const Tiling::Ring& ring, int64_t core)
        : slots_(launch.workspace + ring.At(core * SLOTS)), slotBytes_(ring.slotBytes), pitch_(launch.config.l1.n)
    {
        if ASCEND_IS_AIV {
            for (int32_t slot = 0; slot < SLOTS; ++slot) {
                AscendC::CrossCoreSetFlag<Gemm::WITHIN_BLOCK, TAKING_PIPE>(FIRST_FLAG + slot);
            }
        }
    }

    __aicore__ inline ~Handover()
    {
        if ASCEND_IS_AIC {
            for (int32_t slot = 0; slot < SLOTS; ++slot) {
                AscendC::CrossCoreWaitFlag<Gemm::WITHIN_BLOCK, PIPE_FIX>(FIRST_FLAG + slot);
            }
        }
    }

    template <class Sums>
    __aicore__ inline void Give(const Sums& sums, const Tiling::Work& work, uint8_t unitFlag)
    {
        const int32_t slot = turn_++ % SLOTS;
        AscendC::CrossCoreWaitFlag<Gemm::WITHIN_BLOCK, PIPE_FIX>(FIRST_FLAG + slot);
        if constexpr (THROUGH_UB) {
            const auto ub = Te::MakeTensor(Te::MakeMemPtr<Te::Location::UB, Sum>(Ub::SUMS),
                                           Te::MakeFrameLayout<Te::NDExtLayoutPtn>(work.m, PitchInUb(work)));
            Te::Copy(Te::MakeCopy(Te::CopyL0C2UB{}, ToBothVectorCores{}).with(Te::FixpipeParams{unitFlag}), ub, sums);
        } else {
            StoreSums<Sum>(slots_ + slot * slotBytes_, pitch_, sums, work, unitFlag);
        }
        AscendC::CrossCoreSetFlag<Gemm::WITHIN_BLOCK, PIPE_FIX>(FIRST_FLAG + slot);
    }

    template <class Finisher>
    __aicore__ inline void Take(const Tiling::Work& work, Finisher& finisher)
    {
        const int32_t slot = turn_++ % SLOTS;
        const int64_t first = AscendC::GetSubBlockIdx() * Half(work);
        AscendC::CrossCoreWaitFlag<Gemm::WITHIN_BLOCK, TAKING_PIPE>(FIRST_FLAG + slot);
        if constexpr (THROUGH_UB) {
            finisher.FromUb(RowsOf(work, first, Half(work)));
        } else {
            finisher.FromGm(RowsOf(work, first, Half(work)), slots_ + slot * slotBytes_ + first * pitch_ * sizeof(Sum));
        }
        AscendC::CrossCoreSetFlag<Gemm::WITHIN_BLOCK, TAKING_PIPE>(FIRST_FLAG + slot);
    }

private:
    __aicore__ inline static int64_t Half(const Tiling::Work& work) { return Tiling::DivideUp(work.m, 2); }

    GM_ADDR slots_;
    int64_t slotBytes_;
    int64_t pitch_;
    int64_t turn_ = 0;
};

/// Stands in where no whole tile goes to the vector cores.
struct NoHandover {
    __aicore__ inline NoHandover(const Gemm::Launch& /*launch*/, const Tiling::Ring& /*ring*/, int64_t /*core*/) {}
};

}  // namespace Blaze::Epilogue::Block
