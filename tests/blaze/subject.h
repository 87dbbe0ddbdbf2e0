// Makes a Subject of a kernel that is assembled from templates.
#pragma once

#include <gmock/gmock.h>

#include "blaze/blaze.h"
#include "tests/blaze/case.h"

namespace cubelab::test {

using namespace Blaze::Gemm;
using Block::BlockEpilogueEmpty;
using Block::BlockEpilogueVector;
using Block::BlockMmad;
using Block::BlockSchedulerTunable;
using ND = AscendC::Te::NDExtLayoutPtn;
using DN = AscendC::Te::DNExtLayoutPtn;
using NZ = AscendC::Te::NZLayoutPtn;
using ZN = AscendC::Te::ZNLayoutPtn;

template <class T>
Element ElementOf()
{
    if constexpr (std::is_void_v<T>) {
        return {};
    } else if constexpr (std::is_same_v<T, AscendC::int4b_t>) {
        return {nullptr, [](uint32_t code) { return static_cast<float>(code) - (code < 8 ? 0 : 16); }};
    } else if constexpr (std::is_same_v<T, fp4x2_e2m1_t>) {
        return {nullptr, [](uint32_t code) {
                    constexpr float MAGNITUDES[] = {0, 0.5, 1, 1.5, 2, 3, 4, 6};
                    return code < 8 ? MAGNITUDES[code] : -MAGNITUDES[code - 8];
                }};
    } else if constexpr (std::is_same_v<T, fp4x2_e1m2_t>) {
        return {nullptr, [](uint32_t code) { return static_cast<float>(code % 8) * (code < 8 ? 0.25F : -0.25F); }};
    } else if constexpr (sizeof(T) == 1 && !std::is_integral_v<T>) {
        return {[](float value) -> uint32_t {
                    return EncodeSmallFloat(sdk::DTYPE_OF<T>, value, Rounding::NearestEven, false);
                },
                [](uint32_t code) { return DecodeSmallFloat(sdk::DTYPE_OF<T>, code); }};
    } else {
        using Code =
            std::conditional_t<sizeof(T) == 1, uint8_t, std::conditional_t<sizeof(T) == 2, uint16_t, uint32_t>>;
        return {[](float value) -> uint32_t { return std::bit_cast<Code>(static_cast<T>(value)); },
                [](uint32_t code) { return static_cast<float>(std::bit_cast<T>(static_cast<Code>(code))); }};
    }
}

/// Everything but the kernel.
template <class Mmad>
Subject TypesOf()
{
    return {.arch = __NPU_ARCH__,
            .form = Mmad::Problem(0, 0, 0),
            .a = ElementOf<typename Mmad::AType>(),
            .b = ElementOf<typename Mmad::BType>(),
            .c = ElementOf<typename Mmad::CType>(),
            .bias = ElementOf<typename Mmad::BiasType>(),
            .scalesInFixpipe = Mmad::DispatchPolicy::SCALING == Scaling::Fixpipe};
}

inline MatmulShape ShapeOf(const Case& given)
{
    return {given.problem.m, given.problem.n, given.problem.k, given.problem.batch};
}

template <class Mmad, class Epilogue = BlockEpilogueEmpty, class Scheduler = BlockSchedulerTunable>
using Matmul = Kernel::GemmUniversal<MatmulShape, Mmad, Epilogue, Scheduler>;

/// `adjust` may change the kernel's Params.
template <class Mmad, class Epilogue = BlockEpilogueEmpty, class Scheduler = BlockSchedulerTunable>
Subject SubjectOf(const std::function<void(typename Matmul<Mmad, Epilogue, Scheduler>::Params&)>& adjust = {})
{
    Subject subject = TypesOf<Mmad>();
    subject.form.fused = Epilogue::FUSED;
    subject.mixed = !std::is_same_v<Epilogue, BlockEpilogueEmpty>;
    subject.grouping = static_cast<Grouping>(Scheduler::GROUP_AXIS);
    subject.kernel = [adjust](const Case& given, const Addresses& at) {
        typename Matmul<Mmad, Epilogue, Scheduler>::Params params = {
            ShapeOf(given), {at.a, at.b, at.c, at.bias, at.workspace, at.scaleA, at.scaleB, given.scale}, given.config};
        if constexpr (Scheduler::GROUP_AXIS != GroupAxis::None) {
            params.schedulerParams = {at.groups, Blaze::Gemm::Block::GroupList::Sizes};
        }
        if (adjust) {
            adjust(params);
        }
        AscendC::InitSocState();
        Matmul<Mmad, Epilogue, Scheduler>{}(params);
    };
    return subject;
}

template <class Mmad, class Epilogue = BlockEpilogueEmpty, class Scheduler = BlockSchedulerTunable>
void ExpectRight(int rounds = 12)
{
    const Subject subject = SubjectOf<Mmad, Epilogue, Scheduler>();
    EXPECT_EQ(FirstFailure(subject, rounds), "") << __PRETTY_FUNCTION__;
    EXPECT_EQ(FirstFailureByDefault(subject), "") << __PRETTY_FUNCTION__;
}

}  // namespace cubelab::test
