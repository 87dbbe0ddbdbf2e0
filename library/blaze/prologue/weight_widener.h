// A vector core widens 4-bit weights step by step, just ahead of the main loop, so that GM is read at 4 bits each.
//
// An L1 image is strips of 32 elements along B's inner axis, each a run of lines of one block. The two vector cores of
// a block take alternate pieces of it.
#pragma once

#include "blaze/gemm/block/main_loop.h"
#include "blaze/gemm/tile/shift_w4_to_w8.h"

namespace Blaze::Prologue {

template <class Mmad>
class WeightWidener {
    using Event = AscendC::HardEvent;
    using Slots = Gemm::Block::WidenedSlots;

    static constexpr bool TRANSPOSED = Gemm::TagToTrans<typename Mmad::LayoutB>::value;
    static constexpr bool FRACTAL = Gemm::IsNzOrZn<typename Mmad::LayoutB>::value;
    static constexpr int64_t BLOCK = Epilogue::Ub::BLOCK_BYTES;
    static constexpr int64_t STRIP = 32;    // elements
    static constexpr int64_t PIECE = 4096;  // packed bytes at a time

public:
    __aicore__ inline WeightWidener(const Gemm::Launch& launch, int64_t core)
        : launch_(launch), core_(core), slots_(launch, core)
    {
    }

    __aicore__ inline ~WeightWidener()
    {
        for (uint32_t slot = 0; slot < launch_.config.pipeline.l1Buffers; ++slot) {
            AscendC::CrossCoreWaitFlag<Gemm::WITHIN_BLOCK, PIPE_MTE3>(slot);
        }
    }

    __aicore__ inline void operator()(const Tiling::Work& work)
    {
        // The epilogue has the same buffers.
        AscendC::PipeBarrier<PIPE_ALL>();
        const Gemm::Block::Steps steps(launch_.config, work, core_);
        for (int64_t index = 0; index < steps.Count(); ++index) {
            const int32_t slot = done_++ % launch_.config.pipeline.l1Buffers;
            AscendC::CrossCoreWaitFlag<Gemm::WITHIN_BLOCK, PIPE_MTE3>(slot);
            BuildImage(slot, work, work.depth + steps.Start(index), steps.Depth(index));
            AscendC::CrossCoreSetFlag<Gemm::WITHIN_BLOCK, PIPE_MTE3>(slot);
        }
        AscendC::PipeBarrier<PIPE_ALL>();
    }

private:
    /// Lines of B, and elements along them.
    struct LineBlock {
        int64_t lines;
        int64_t inner;
    };

    __aicore__ inline static LineBlock Turn(int64_t k, int64_t n)
    {
        return TRANSPOSED ? LineBlock{n, k} : LineBlock{k, n};
    }

    __aicore__ inline void BuildImage(int32_t slot, const Tiling::Work& work, int64_t depth, int64_t k) const
    {
        const Tiling::TileShape granule = Tiling::Granule(launch_.problem);
        const LineBlock image =
            Turn(Tiling::RoundUp(Tiling::Larger(k, 1), granule.k), Tiling::RoundUp(work.n, granule.n));
        const LineBlock real = Turn(k, work.n);
        const LineBlock corner = Turn(depth, work.column);
        // A fractal B comes strip by strip. Lines of a plain one come in bursts of several strips.
        const int64_t width = FRACTAL ? STRIP : Tiling::Smaller(Tiling::RoundUp(image.inner, 2 * STRIP), 16 * STRIP);
        const int64_t height = 2 * PIECE / width;
        int64_t piece = 0;
        for (int64_t inner = 0; inner < image.inner; inner += width) {
            for (int64_t line = 0; line < image.lines; line += height) {
                if (piece++ % 2 != AscendC::GetSubBlockIdx()) {
                    continue;
                }
                const int64_t lines = Tiling::Smaller(height, image.lines - line);
                Widen(launch_.b.ForBatch(work.batch), {corner.lines + line, corner.inner + inner},
                      {Tiling::Smaller(lines, real.lines - line), Tiling::Smaller(width, real.inner - inner)},
                      {lines, width});
                for (int64_t strip = 0; strip < Tiling::Smaller(width, image.inner - inner) / STRIP; ++strip) {
                    Put(slot, ((inner / STRIP + strip) * image.lines + line) * BLOCK, strip, {lines, width});
                }
                Gemm::Order<Event::MTE3_V>();
            }
        }
    }

    /// Leaves `padded` in UB, row-major: the `real` weights at `corner`, and zeros around them.
    __aicore__ inline void Widen(GM_ADDR b, LineBlock corner, LineBlock real, LineBlock padded) const
    {
        namespace Ub = Epilogue::Ub;
        const Tiling::Storage& storage = launch_.b.storage;
        const auto packed = Ub::At<uint8_t>(Ub::FETCHED);
        const int64_t bytes = padded.lines * padded.inner / 2;
        if (real.lines < padded.lines || real.inner < padded.inner) {
            AscendC::Duplicate(packed.ReinterpretCast<uint16_t>(), uint16_t{0}, bytes / 2);
        }
        Gemm::Order<Event::V_MTE2>();
        if (real.lines > 0 && real.inner > 0) {
            if constexpr (FRACTAL) {
                const int64_t run = real.lines * STRIP / 2;
                Ub::CopyIn(packed, b + (corner.inner * storage.lines + corner.lines * STRIP) / 2, {1, run, run, run});
            } else {
                Ub::CopyIn(packed, b + (corner.lines * storage.pitch + corner.inner) / 2,
                           {real.lines, Tiling::DivideUp(real.inner, 2), storage.pitch / 2, padded.inner / 2});
            }
        }
        Gemm::Order<Event::MTE2_V>();
        Gemm::Tile::ShiftW4ToW8<typename Mmad::BType>(Ub::At<uint8_t>(Ub::RESULT), packed, Ub::At<uint8_t>(Ub::SCRATCH),
                                                      bytes);
        Gemm::Order<Event::V_MTE3>();
    }

    __aicore__ inline void Put(int32_t slot, int64_t offset, int64_t strip, LineBlock padded) const
    {
        const auto from = Epilogue::Ub::At<int8_t>(Epilogue::Ub::RESULT)[strip * STRIP];
        const AscendC::DataCopyParams params(padded.lines, 1, padded.inner / STRIP - 1, 0);
        if constexpr (Slots::IN_L1) {
            AscendC::DataCopy(
                AscendC::LocalTensor<int8_t>(AscendC::TPosition::B1, slots_.InL1(slot) + offset, padded.lines * BLOCK),
                from, params);
        } else {
            AscendC::DataCopy(Gemm::GlobalAt<int8_t>(slots_.InGm(slot) + offset), from, params);
        }
    }

    const Gemm::Launch& launch_;
    int64_t core_;
    Slots slots_;
    int64_t done_ = 0;
};

/// Stands in where B is as wide as A.
struct NoWidener {
    __aicore__ inline NoWidener(const Gemm::Launch& /*launch*/, int64_t /*core*/) {}
    __aicore__ inline void operator()(const Tiling::Work& /*work*/) const {}
};

}  // namespace Blaze::Prologue
