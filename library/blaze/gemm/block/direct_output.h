// Fixpipe stores each tile straight into C, casting or scaling it on the way.
#pragma once

#include "blaze/gemm/block/block_mmad.h"
#include "cube/loads.h"

namespace Blaze::Gemm::Block {

/// A float as one of Fixpipe's scales. The hardware keeps 10 bits of the mantissa.
BLAZE_HOST_DEVICE uint64_t FixpipeScale(float scale, bool toSigned = true)
{
    constexpr uint32_t KEPT_BITS = 0xffffe000;
    constexpr uint64_t SIGNED_OUTPUT = uint64_t{1} << 46;
    return (__builtin_bit_cast(uint32_t, scale) & KEPT_BITS) | (toSigned ? SIGNED_OUTPUT : 0);
}

template <bool SPLITS_CHANNELS>
struct FixpipeTraitOf {
    using TraitType = AscendC::Te::CopyL0C2GMTrait;
    static constexpr TraitType value = {AscendC::Te::RoundMode::DEFAULT, false, SPLITS_CHANNELS};
};

template <class Types>
class DirectOutput {
    using C = typename Types::CType;
    using Event = AscendC::HardEvent;

    static constexpr bool SCALES =
        Types::DispatchPolicy::SCALING == Scaling::Fixpipe && !AscendC::Std::is_same_v<C, int32_t>;
    // Fractals of floats have 8 columns in GM, and 16 in L0C.
    static constexpr bool SPLITS_CHANNELS =
        IsNzOrZn<typename Types::LayoutC>::value && AscendC::Std::is_same_v<C, float>;
    // Fixpipe merges 8-bit fractals in pairs, and would leave an odd last one 16 wide. That one is stored as rows.
    static constexpr bool MERGES_FRACTALS = IsNzOrZn<typename Types::LayoutC>::value && sizeof(C) == 1;

    static_assert(SCALES || AscendC::Std::is_same_v<typename Types::SumType, float> ||
                      AscendC::Std::is_same_v<C, int32_t>,
                  "int8 products are int32: for another C use Scaling::Fixpipe, or dequantise in the epilogue");

public:
    __aicore__ inline explicit DirectOutput(const Launch& launch)
        : launch_(launch), l1Scales_(Tiling::PlanBuffers(launch.problem, launch.config).l1ChannelScales.start)
    {
    }

    template <class Sums>
    __aicore__ inline void Store(const Sums& sums, const Tiling::Work& work, uint8_t unitFlag) const
    {
        GM_ADDR matrix = launch_.c.ForBatch(work.batch);
        const Tiling::Storage& storage = launch_.c.storage;
        const auto c = GmTile<C, typename Types::LayoutC>(matrix, storage, work.row, work.column, work.m, work.n);
        if (SCALES && launch_.problem.channelScales) {
            LoadScales(work);
        }
        if constexpr (MERGES_FRACTALS) {
            constexpr int64_t C0 = 2 * Tiling::FRACTAL_ROWS;
            if (const int64_t rest = work.n % C0; rest > 0 && rest <= Tiling::FRACTAL_ROWS) {
                const int64_t paired = work.n - rest;
                if (paired > 0) {
                    Drain(c.Slice(Te::MakeCoord(0, 0), Te::MakeShape(work.m, paired)), sums, 0, paired, unitFlag);
                }
                GM_ADDR panel = matrix + (work.column + paired) * storage.lines;
                Drain(GmTile<C, Te::NDExtLayoutPtn>(panel, {storage.lines, C0}, work.row, 0, work.m, rest),
                      sums.Slice(Te::MakeCoord(0, paired), Te::MakeShape(work.m, rest)), paired, rest, unitFlag);
                return;
            }
        }
        Drain(c, sums, 0, work.n, unitFlag);
    }

private:
    /// `first` and `columns` say which columns of the tile these are.
    template <class Result, class Sums>
    __aicore__ inline void Drain(const Result& c, const Sums& sums, int64_t first, int64_t columns,
                                 uint8_t unitFlag) const
    {
        const auto atom =
            Te::MakeCopy(Te::CopyL0C2GM{}, FixpipeTraitOf<SPLITS_CHANNELS>{}).with(Te::FixpipeParams{unitFlag});
        if constexpr (!SCALES) {
            Te::Copy(atom, c, sums);
        } else if (launch_.problem.channelScales) {
            Te::Copy(atom, c, sums,
                     Cube::RowAt<Te::Location::L1, uint64_t>(l1Scales_ + first * Tiling::CHANNEL_SCALE_BYTES, columns));
        } else {
            Te::Copy(atom, c, sums, FixpipeScale(launch_.scale, !AscendC::Std::is_same_v<C, uint8_t>));
        }
    }

    __aicore__ inline void LoadScales(const Tiling::Work& work) const
    {
        Order<Event::FIX_MTE2>();
        Cube::LoadRow<uint64_t>(l1Scales_, launch_.scaleB.ForBatch(work.batch), work.column, work.n);
        Order<Event::MTE2_FIX>();
    }

    const Launch& launch_;
    int64_t l1Scales_;
};

}  // namespace Blaze::Gemm::Block
