// BlockMmad names the types and layouts of a matmul, and the loop that multiplies its tiles.
#pragma once

#include "blaze/gemm/block/main_loop.h"

namespace Blaze::Gemm::Block {

/// A type or a layout may come as tuple<the elements', the scales'>.
template <class T>
struct WithScale {
    using Own = T;
    using Scale = void;
};

template <class T, class S>
struct WithScale<AscendC::Std::tuple<T, S>> {
    using Own = T;
    using Scale = S;
};

/// The Params of a BlockMmad under a schedule.
template <class Schedule>
struct MmadParamsOf {
    using Type = GemmOperands;
};

template <class Policy, class A, class PatternA, class B, class PatternB, class C, class PatternC, class Bias = void,
          class PatternBias = void, class Enable = void>
struct BlockMmad {
    using DispatchPolicy = Policy;
    using AType = typename WithScale<A>::Own;
    using BType = typename WithScale<B>::Own;
    using ScaleType = typename WithScale<B>::Scale;
    using CType = C;
    using BiasType = Bias;
    using LayoutA = typename WithScale<PatternA>::Own;
    using LayoutB = typename WithScale<PatternB>::Own;
    using LayoutC = PatternC;
    using LayoutBias = PatternBias;
    using Params = typename MmadParamsOf<typename Policy::ScheduleType>::Type;

    using SumType =
        AscendC::Std::conditional_t<AscendC::Std::is_one_of_v<AType, int8_t, AscendC::int4b_t>, int32_t, float>;

    /// 4-bit weights are widened to 8 bits before they meet 8-bit activations.
    static constexpr bool WIDENS_B = ELEMENT_BITS<AType> == 8 && ELEMENT_BITS<BType> == 4;
    using CubeBType =
        AscendC::Std::conditional_t<WIDENS_B, AscendC::Std::conditional_t<IS_FP4<BType>, fp8_e4m3fn_t, int8_t>, BType>;

    template <class Output>
    using Loop = MainLoop<BlockMmad, Output>;

    static_assert(!TagToTrans<PatternC>::value, "C must be NDExtLayoutPtn or NZLayoutPtn");
    static_assert(ELEMENT_BITS<AType> == ELEMENT_BITS<CubeBType>,
                  "A and B must be equally wide, but for 4-bit B with 8-bit A");
    static_assert(!IS_FP4<BType> || Policy::SCALING == Scaling::Micro, "fp4 needs a policy with Scaling::Micro");

    /// The problem as tiling sees it.
    BLAZE_HOST_DEVICE static constexpr Tiling::GemmProblem Problem(int64_t m, int64_t n, int64_t k, int64_t batch = 1,
                                                                   bool withBias = !AscendC::Std::is_void_v<Bias>)
    {
        Tiling::GemmProblem problem = {m,    n, k, MATRIX<AType, LayoutA>, MATRIX<BType, LayoutB>, MATRIX<C, PatternC>,
                                       batch};
        if constexpr (!AscendC::Std::is_void_v<Bias>) {
            problem.biasBits = withBias ? ELEMENT_BITS<Bias> : 0;
        }
        problem.b.c0 = WIDENS_B ? problem.a.C0() : 0;
        problem.microScales = Policy::SCALING == Scaling::Micro;
        return problem;
    }
};

}  // namespace Blaze::Gemm::Block
