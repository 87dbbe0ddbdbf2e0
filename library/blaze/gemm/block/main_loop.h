// The main loop. Every kernel of the library multiplies here.
//
// A tile of C is computed in steps along K, each as deep as the L1 tile. A step is loaded into the next L1 slot and
// queued. It is multiplied only when every slot is full, so the loads run as far ahead of the cube as the buffers
// allow. The policies change only this queue: without preload it is emptied at the end of each tile, shuffle-K rotates
// a tile's steps, and a full load skips one operand's copies.
//
//     MTE2: GM to L1    MTE1: L1 to L0 and the bias table    M: Mmad into L0C    FIX: L0C to the output
//
// Between two pipes, each slot has one flag for "ready" and one for "free again", both numbered as the slot.
#pragma once

#include "blaze/gemm/block/operand_feed.h"
#include "blaze/gemm/policy/dispatch_policy.h"
#include "cube/loads.h"
#include "cube/mmad_stage.h"

namespace Blaze::Gemm::Block {

/// The steps of a tile, in the order in which a core takes them. With K = 0 there is one, of zeros.
class Steps {
public:
    __aicore__ inline Steps(const Tiling::GemmConfig& config, const Tiling::Work& work, int64_t core)
        : k_(work.k),
          depth_(config.l1.k),
          count_(Tiling::Larger(Tiling::DivideUp(k_, depth_), 1)),
          rotation_(config.pipeline.shuffleK ? core : 0)
    {
    }

    __aicore__ inline int64_t Count() const { return count_; }
    __aicore__ inline int64_t Start(int64_t index) const { return (index + rotation_) % count_ * depth_; }
    __aicore__ inline int64_t Depth(int64_t index) const { return Tiling::Smaller(depth_, k_ - Start(index)); }

private:
    int64_t k_, depth_, count_, rotation_;
};

/// `Types` is a BlockMmad. `Output` takes each finished tile: Store(l0c, work, unitFlag).
template <class Types, class Output>
class MainLoop {
    using Event = AscendC::HardEvent;
    using Sum = typename Types::SumType;
    using Bias = typename Types::BiasType;

    static constexpr bool MICRO = Types::DispatchPolicy::SCALING == Scaling::Micro;
    static constexpr bool TAKES_BIAS = !AscendC::Std::is_void_v<Bias>;

    using FeedA = OperandFeed<true, typename Types::AType, typename Types::LayoutA, MICRO>;
    using FeedB = OperandFeed<false, typename Types::CubeBType, typename Types::LayoutB, MICRO, Types::WIDENS_B>;

    struct StepAlongK {
        Tiling::Work work;
        L1Piece a, b;
        int64_t k = 0;
        bool first = false;
        bool last = false;
    };

public:
    __aicore__ inline MainLoop(const Launch& launch, Output& output)
        : launch_(launch),
          pipeline_(Allowed(launch.config.pipeline)),
          plan_(Tiling::PlanBuffers(launch.problem, launch.config)),
          output_(output),
          a_(launch, plan_),
          b_(launch, plan_)
    {
        ForEachFreeFlag([](auto event, int32_t id) { AscendC::SetFlag<decltype(event)::value>(id); });
    }

    /// Finishes the queued steps, and leaves no flag set for the next kernel.
    __aicore__ inline ~MainLoop()
    {
        Drain();
        stage_.Finish();
        ForEachFreeFlag([](auto event, int32_t id) { AscendC::WaitFlag<decltype(event)::value>(id); });
    }

    __aicore__ inline void operator()(const Tiling::Work& work)
    {
        const bool replacesA = a_.Begin(work);
        if (b_.Begin(work) || replacesA) {
            Drain();
            Order<Event::MTE1_MTE2>();
        }
        const Steps steps(launch_.config, work, AscendC::GetBlockIdx());
        for (int64_t index = 0; index < steps.Count(); ++index) {
            Load({work, {}, {}, steps.Depth(index), index == 0, index == steps.Count() - 1}, steps.Start(index));
            if (loaded_ - multiplied_ == pipeline_.l1Buffers) {
                MultiplyOldest();
            }
        }
        if (!pipeline_.preload) {
            Drain();
        }
    }

private:
    template <class Action>
    __aicore__ inline void ForEachFreeFlag(Action action) const
    {
        using AscendC::Std::integral_constant;
        for (uint32_t slot = 0; slot < pipeline_.l1Buffers; ++slot) {
            action(integral_constant<Event, Event::MTE1_MTE2>{}, slot);
        }
        for (uint32_t slot = 0; slot < pipeline_.l0cBuffers && !pipeline_.unitFlag; ++slot) {
            action(integral_constant<Event, Event::FIX_M>{}, slot);
        }
    }

    __aicore__ inline void Drain()
    {
        while (multiplied_ < loaded_) {
            MultiplyOldest();
        }
    }

    __aicore__ inline static bool IsGemv(const StepAlongK& step) { return FeedA::CAN_BE_VECTOR && step.work.m == 1; }

    /// Of the parts of a split K, the first carries the bias.
    __aicore__ inline bool AddsBias(const StepAlongK& step) const
    {
        return TAKES_BIAS && step.first && launch_.bias.address != nullptr &&
               (step.work.slot == Tiling::NO_SLOT || step.work.depth == 0);
    }

    __aicore__ inline void Load(StepAlongK step, int64_t from)
    {
        const int32_t slot = loaded_++ % pipeline_.l1Buffers;
        AscendC::WaitFlag<Event::MTE1_MTE2>(slot);
        step.a = a_.Load(slot, from, step.k, IsGemv(step));
        step.b = b_.Load(slot, from, step.k);
        if constexpr (TAKES_BIAS) {
            if (AddsBias(step)) {
                Cube::LoadRow<Bias>(plan_.l1Bias.At(slot), launch_.bias.ForBatch(step.work.batch), step.work.column,
                                    step.work.n);
            }
        }
        AscendC::SetFlag<Event::MTE2_MTE1>(slot);
        queue_[slot] = step;
    }

    __aicore__ inline void MultiplyOldest()
    {
        const int32_t slot = multiplied_++ % pipeline_.l1Buffers;
        const StepAlongK& step = queue_[slot];
        const int32_t sumSlot = stored_ % pipeline_.l0cBuffers;
        const int64_t depth = launch_.config.l0.k;
        const int64_t k =
            MICRO ? Tiling::RoundUp(Tiling::Larger(step.k, 1), Tiling::MX_DEPTH) : Tiling::Larger(step.k, 1);

        AscendC::WaitFlag<Event::MTE2_MTE1>(slot);
        b_.BeforeReading(slot);
        if (step.first && !pipeline_.unitFlag) {
            AscendC::WaitFlag<Event::FIX_M>(sumSlot);
        }
        for (int64_t from = 0; from < k; from += depth) {
            const int64_t l0K = Tiling::Smaller(depth, k - from);
            const bool withBias = from == 0 && AddsBias(step);
            const int32_t l0Slot = stage_.Begin(pipeline_.l0Buffers);
            if constexpr (TAKES_BIAS) {
                if (withBias) {
                    stage_.LoadBias<Sum, Bias>(plan_.l1Bias.At(slot), step.work.n);
                }
            }
            OperandsToCube(step, l0Slot, k, from, l0K);

            const bool ends = step.last && from + depth >= k;
            const uint8_t unitFlag = !pipeline_.unitFlag ? 0 : ends ? Cube::UNIT_FLAG_FLIP : Cube::UNIT_FLAG_KEEP;
            const AscendC::Te::MmadParams params(step.work.m, step.work.n, l0K, unitFlag, step.first && from == 0);
            const auto a = a_.InL0(l0Slot, params.m, params.k);
            const auto b = b_.InL0(l0Slot, params.n, params.k);
            if (IsGemv(step)) {
                stage_.Multiply<Sum, MICRO, FeedA::CAN_BE_VECTOR>(params, plan_.l0C.At(sumSlot), a, b);
            } else {
                stage_.Multiply<Sum, MICRO, false>(params, plan_.l0C.At(sumSlot), a, b);
            }
        }
        AscendC::SetFlag<Event::MTE1_MTE2>(slot);
        b_.AfterReading(slot);
        if (step.last) {
            Store(step.work, sumSlot);
        }
    }

    __aicore__ inline void OperandsToCube(const StepAlongK& step, int32_t l0Slot, int64_t stepK, int64_t from,
                                          int64_t k) const
    {
        if (!IsGemv(step)) {
            a_.ToCube(l0Slot, step.a, step.work.m, stepK, from, k);
        } else if constexpr (FeedA::CAN_BE_VECTOR) {
            a_.VectorToCube(l0Slot, step.a, from, k);
        }
        b_.ToCube(l0Slot, step.b, step.work.n, stepK, from, k);
    }

    /// Fixpipe cannot split the fractals of a float NZ result under the unit flag.
    __aicore__ inline static Tiling::Pipeline Allowed(Tiling::Pipeline pipeline)
    {
        if (IsNzOrZn<typename Types::LayoutC>::value && AscendC::Std::is_same_v<typename Types::CType, float>) {
            pipeline.unitFlag = false;
        }
        return pipeline;
    }

    __aicore__ inline void Store(const Tiling::Work& work, int32_t sumSlot)
    {
        if (!pipeline_.unitFlag) {
            Order<Event::M_FIX>(sumSlot);
        }
        output_.Store(Cube::SumsAt<Sum>(plan_.l0C.At(sumSlot), work.m, work.n), work,
                      pipeline_.unitFlag ? Cube::UNIT_FLAG_FLIP : 0);
        if (!pipeline_.unitFlag) {
            AscendC::SetFlag<Event::FIX_M>(sumSlot);
        }
        ++stored_;
    }

    const Launch& launch_;
    const Tiling::Pipeline pipeline_;
    const Tiling::BufferPlan plan_;
    Output& output_;
    FeedA a_;
    FeedB b_;
    Cube::MmadStage stage_;
    StepAlongK queue_[Tiling::MAX_BUFFERS];
    int64_t loaded_ = 0;      // steps
    int64_t multiplied_ = 0;  // steps
    int64_t stored_ = 0;      // tiles
};

}  // namespace Blaze::Gemm::Block
