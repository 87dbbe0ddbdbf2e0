// A mixed kernel, in which the vector cores do all that the cube cannot. It has three phases:
//
//   1. The vector cores pad operands, and clear the tiles that atomics will add into.
//   2. The cubes multiply. Beside them, the vector cores widen 4-bit weights and finish whole tiles.
//   3. The vector cores add up and finish the tiles whose depth was cut.
//
// All cores meet between two phases, but only if both have something to do.
#pragma once

#include "blaze/epilogue/block/block_epilogue_empty.h"
#include "blaze/epilogue/block/handover.h"
#include "blaze/prologue/pad_operand.h"
#include "blaze/prologue/weight_widener.h"

namespace Blaze::Epilogue::Block {

template <class Mmad, class Scheduler, class Operation, bool FUSED>
class MixedKernel {
    using Sum = typename Mmad::SumType;
    using Finisher = TileFinisher<Mmad, Operation, FUSED>;
    using Channel = AscendC::Std::conditional_t<FUSED, Handover<Sum>, NoHandover>;

    static constexpr bool SCALES_IN_FIXPIPE = Mmad::DispatchPolicy::SCALING == Gemm::Scaling::Fixpipe;
    static_assert(!FUSED || !SCALES_IN_FIXPIPE, "with an epilogue, scale there: ScaleColumns, ScaleRows or Scale");
    static_assert(SCALES_IN_FIXPIPE ||
                      AscendC::Std::is_one_of_v<typename Mmad::CType, half, bfloat16_t, float, int32_t>,
                  "the vector cores store half, bfloat16_t, float or int32_t");

    /// Sends each tile of a cube core where it belongs.
    struct Output {
        template <class Sums>
        __aicore__ inline void Store(const Sums& sums, const Tiling::Work& work, uint8_t unitFlag)
        {
            const Gemm::Launch& launch = kernel.launch_;
            if (work.slot != Tiling::NO_SLOT && !kernel.atomic_) {
                StoreSums<Sum>(launch.workspace + kernel.plan_.partials.At(work.slot), launch.config.l1.n, sums, work,
                               unitFlag);
            } else if constexpr (FUSED) {
                channel.Give(sums, work, unitFlag);
            } else {
                if (work.slot != Tiling::NO_SLOT) {
                    AscendC::SetAtomicAdd<Sum>();
                }
                Gemm::Block::DirectOutput<Mmad>(launch).Store(sums, work, unitFlag);
                AscendC::SetAtomicNone();
            }
        }

        const MixedKernel& kernel;
        Channel channel;
    };

public:
    __aicore__ inline explicit MixedKernel(const Gemm::Launch& given)
        : given_(given),
          launch_(given),
          plan_(Tiling::PlanWorkspace(given.problem, given.config)),
          division_(given.problem, given.config.l1, given.config.schedule, given.config.cores),
          atomic_(division_.SplitTiles() != 0 && given.config.schedule.reduction == Tiling::Reduction::Atomic &&
                  !Finisher::MaySaturate(given.problem))
    {
        const bool usesSlots = !BLAZE_ON_3510 && (FUSED || Mmad::WIDENS_B);
        ascendc_assert(given.workspace != nullptr || !(usesSlots || Pads() || Reduces()),
                       "this kernel needs a workspace of Tiling::WorkspaceBytes");
        ascendc_assert(!atomic_ || (!FUSED && AscendC::Std::is_same_v<Sum, typename Mmad::CType>),
                       "atomics add into a C of the accumulator's type, with no epilogue");
        launch_.a = Prologue::AfterPadding(given.a, given.workspace, plan_.a);
        launch_.b = Prologue::AfterPadding(given.b, given.workspace, plan_.b);
        // A vector core that waits to finish one tile cannot widen the next one's weights.
        launch_.config.pipeline.preload &= !(FUSED && Mmad::WIDENS_B);
    }

    __aicore__ inline void OnCube(const typename Scheduler::Params& order) const
    {
        MeetIf(Pads() || atomic_);
        {
            Output output = {*this, {launch_, plan_.handover, AscendC::GetBlockIdx()}};
            Gemm::Kernel::MultiplyTiles<Mmad, Scheduler>(launch_, order, output);
        }
        MeetIf(Reduces());
    }

    __aicore__ inline void OnVector(const typename Scheduler::Params& order, const Operation& operation) const
    {
        ascendc_assert(AscendC::GetSubBlockNum() == 2, "declare the kernel __mix__(1, 2)");
        if (!(FUSED || Mmad::WIDENS_B || Pads() || division_.SplitTiles() != 0)) {
            return;
        }
        const Tiling::GemmProblem& problem = launch_.problem;
        Finisher finisher(launch_, operation);
        Prologue::PadOperand(given_.a, launch_.a, problem.a, problem.a.IsTransposed() ? problem.m : problem.k,
                             problem.batch);
        Prologue::PadOperand(given_.b, launch_.b, problem.b, problem.b.IsTransposed() ? problem.k : problem.n,
                             problem.batch);
        if (atomic_) {
            ShareSplitTiles(
                [&](const Tiling::Work& rows, GM_ADDR /*sums*/, int64_t /*parts*/) { finisher.Clear(rows); });
        }
        MeetIf(Pads() || atomic_);
        if constexpr (FUSED || Mmad::WIDENS_B) {
            FollowCube(order, finisher);
        }
        MeetIf(Reduces());
        if constexpr (!SCALES_IN_FIXPIPE) {
            if (Reduces()) {
                ShareSplitTiles([&](const Tiling::Work& rows, GM_ADDR sums, int64_t parts) {
                    finisher.FromGm(rows, sums, parts, plan_.partials.slotBytes);
                });
            }
        }
    }

private:
    __aicore__ inline bool Pads() const { return plan_.b.ring.End() != 0; }
    __aicore__ inline bool Reduces() const { return division_.SplitTiles() != 0 && !atomic_; }

    __aicore__ inline static void MeetIf(bool needed)
    {
        if (needed) {
            AscendC::SyncAll<false>();
        }
    }

    __aicore__ inline void FollowCube(const typename Scheduler::Params& order, Finisher& finisher) const
    {
        const int64_t core = AscendC::GetBlockIdx() / AscendC::GetSubBlockNum();
        Scheduler scheduler(launch_.problem, launch_.config, order, core);
        AscendC::Std::conditional_t<Mmad::WIDENS_B, Prologue::WeightWidener<Mmad>, Prologue::NoWidener> widen(launch_,
                                                                                                              core);
        [[maybe_unused]] Channel channel(launch_, plan_.handover, core);
        for (Tiling::Work work; scheduler.Next(work);) {
            widen(work);
            if constexpr (FUSED) {
                if (work.slot == Tiling::NO_SLOT) {
                    channel.Take(work, finisher);
                }
            }
        }
    }

    /// Calls `action` with this vector core's rows of the split tiles, their first partial sums, and how many there
    /// are.
    template <class Action>
    __aicore__ inline void ShareSplitTiles(Action action) const
    {
        const Tiling::TileShape size = launch_.config.l1;
        Prologue::Dealer dealer;
        const int64_t shares = Tiling::DivideUp(dealer.Cores(), division_.SplitTiles());
        for (int64_t index = 0; index < division_.SplitTiles(); ++index) {
            const auto [tile, parts] = division_.SplitTileAt(index);
            const int64_t rows = Tiling::DivideUp(tile.m, shares);
            for (int64_t first = 0; first < tile.m; first += rows) {
                if (dealer.IsMine()) {
                    const int64_t offset = plan_.partials.At(tile.slot) + first * size.n * sizeof(Sum);
                    action(RowsOf(tile, first, rows), atomic_ ? nullptr : launch_.workspace + offset, parts);
                }
            }
        }
    }

    const Gemm::Launch& given_;
    Gemm::Launch launch_;  // with the padded operands
    Tiling::WorkspacePlan plan_;
    Tiling::WorkDivision division_;
    bool atomic_;
};

/// Applies the operations in order, in fp32, and casts to C. With none, whole tiles go straight from Fixpipe to C.
template <class... Operations>
struct BlockEpilogueVector {
    using Params = Chain<Operations...>;
    static constexpr bool FUSED = sizeof...(Operations) != 0;

    template <class Mmad, class Scheduler>
    __aicore__ inline static void Run(const Gemm::Launch& launch, const Params& operations,
                                      const typename Scheduler::Params& order)
    {
        if ASCEND_IS_AIC {
            MixedKernel<Mmad, Scheduler, Params, FUSED>(launch).OnCube(order);
        }
        if ASCEND_IS_AIV {
            MixedKernel<Mmad, Scheduler, Params, FUSED>(launch).OnVector(order, operations);
        }
    }
};

}  // namespace Blaze::Epilogue::Block

namespace Blaze::Gemm::Block {
using Epilogue::Block::BlockEpilogueVector;
}
