// Two ways to multiply integers faster, which both add too much. The excess depends on a column of B alone, or on a row
// of A alone. It is put after the packed operand, and the tiles subtract it.
//
//     A_FLIP   makes A unsigned, and so adds 128 times the column's sum
//     CROSSES  takes two steps with one multiplication, after Winograd:
//              (a0 + b1)(a1 + b0) = a0 b0 + a1 b1 + a0 a1 + b0 b1
#pragma once

#include "model/simd/vector/pack.h"
#include "model/simd/vector/target.h"

CUBELAB_SIMD_BEGIN

template <class Instruction>
inline constexpr bool HAS_EXCESS = Instruction::A_FLIP != 0 || Instruction::CROSSES;

template <class Instruction>
HWY_INLINE Words CrossedStep(Words sum, const Words (&a)[2], const Words (&b)[2])
{
    const hn::Repartition<int16_t, WordTag> halves;
    const auto add = [&](Words x, Words y) {
        return hn::BitCast(WordTag(), hn::Add(hn::BitCast(halves, x), hn::BitCast(halves, y)));
    };
    return Instruction::Step(sum, add(a[0], b[1]), add(a[1], b[0]));
}

template <class Instruction>
HWY_INLINE void AppendExcessOfColumns(std::byte* panel, int64_t groups)
{
    constexpr int STEPS = Instruction::CROSSES ? 2 : 1;
    const WordTag tag;
    for (int at = 0; at < SUM_ROW_BYTES; at += BYTES<WordTag>) {
        Words excess[GROUP_STEPS / STEPS];  // apart, so that none waits for another
        CUBELAB_UNROLL
        for (Words& sum : excess) {
            sum = hn::Zero(tag);
        }
        const std::byte* b = panel + at;
        for (int64_t group = 0; group < groups; ++group) {
            CUBELAB_UNROLL
            for (Words& sum : excess) {
                const Words other =
                    Instruction::CROSSES ? Load(tag, b + SUM_ROW_BYTES) : hn::Set(tag, Instruction::A_FLIP);
                sum = Instruction::Step(sum, other, Load(tag, b));
                b += STEPS * SUM_ROW_BYTES;
            }
        }
        CUBELAB_UNROLL
        for (int step = 1; step < GROUP_STEPS / STEPS; ++step) {
            excess[0] = hn::Add(excess[0], excess[step]);
        }
        Store(panel + groups * PANEL_GROUP_BYTES + at, excess[0]);
    }
}

template <class Instruction>
HWY_INLINE void AppendExcessOfRow(std::byte* row, int64_t groupStride, int64_t groups)
{
    static_assert(!Instruction::CROSSES || BYTES<WordTag> == BLOCK_BYTES);
    Words twice = hn::Zero(WordTag());
    for (int64_t group = 0; group < groups; ++group, row += groupStride) {
        const Words steps = Load(WordTag(), row);
        twice = Instruction::Step(twice, steps, hn::Reverse2(WordTag(), steps));
    }
    Store(row, hn::ShiftRight<1>(hn::SumOfLanes(IntTag(), hn::BitCast(IntTag(), twice))));
}

CUBELAB_SIMD_END
