// A vector core turns sums into C, patch by patch: it adds up the parts, applies the operations, casts and stores.
#pragma once

#include "blaze/epilogue/operations.h"

namespace Blaze::Epilogue::Block {

/// Of a tile's rows in UB, so that they are whole blocks in 16-bit types too.
__aicore__ inline int64_t PitchInUb(const Tiling::Work& tile) { return Tiling::RoundUp(tile.n, Tiling::FRACTAL_ROWS); }

__aicore__ inline Tiling::Work RowsOf(Tiling::Work tile, int64_t first, int64_t most)
{
    tile.row += first;
    tile.m = Tiling::Smaller(most, tile.m - first);
    return tile;
}

template <class Mmad, class Operation, bool FUSED>
class TileFinisher {
    using Event = AscendC::HardEvent;
    using Sum = typename Mmad::SumType;
    using C = typename Mmad::CType;

    static constexpr bool STAYS_INTEGER = AscendC::Std::is_same_v<C, int32_t> && !FUSED;
    static constexpr int32_t SLOTS = 2;

public:
    __aicore__ inline TileFinisher(const Gemm::Launch& launch, const Operation& operation)
        : launch_(launch), operation_(operation)
    {
        // Operations run over the gaps between rows as well, which must hold something.
        AscendC::Duplicate(Ub::At<float>(0, Ub::END), 0.0F, Ub::END / sizeof(float));
        AscendC::PipeBarrier<PIPE_ALL>();
        for (int32_t slot = 0; slot < SLOTS; ++slot) {
            AscendC::SetFlag<Event::V_MTE2>(slot);
        }
        AscendC::SetFlag<Event::MTE3_V>(EVENT_ID0);
    }

    __aicore__ inline ~TileFinisher()
    {
        for (int32_t slot = 0; slot < SLOTS; ++slot) {
            AscendC::WaitFlag<Event::V_MTE2>(slot);
        }
        AscendC::WaitFlag<Event::MTE3_V>(EVENT_ID0);
    }

    __aicore__ inline static bool MaySaturate(const Tiling::GemmProblem& problem)
    {
        return AscendC::Std::is_same_v<Sum, int32_t> && Tiling::Detail::MaySaturate(problem);
    }

    /// The sums are `parts` row-major matrices in GM, as wide as the L1 tile and `partBytes` apart.
    __aicore__ inline void FromGm(const Tiling::Work& tile, GM_ADDR sums, int64_t parts = 1, int64_t partBytes = 0)
    {
        const int64_t pitch = PitchInUb(tile);
        for (int64_t first = 0; first < tile.m; first += PATCH_ELEMENTS / pitch, slot_ ^= 1) {
            const Tiling::Work patch = RowsOf(tile, first, PATCH_ELEMENTS / pitch);
            const Ub::Rows rows = {patch.m, patch.n, launch_.config.l1.n, pitch};
            GM_ADDR from = sums + first * rows.gmPitch * sizeof(Sum);
            const auto total = Ub::At<Sum>(Ub::SUMS + slot_ * Ub::BUFFER_BYTES);
            AscendC::WaitFlag<Event::V_MTE2>(slot_);
            Ub::CopyIn(total, from, rows);
            Gemm::Order<Event::MTE2_V>();
            for (int64_t part = 1; part < parts; ++part) {
                Gemm::Order<Event::V_MTE2>();
                Ub::CopyIn(Ub::At<Sum>(Ub::SCRATCH), from + part * partBytes, rows);
                Gemm::Order<Event::MTE2_V>();
                if (MaySaturate(launch_.problem)) {
                    ClampToRoom(Ub::At<int32_t>(Ub::SCRATCH), total.template ReinterpretCast<int32_t>(),
                                patch.m * pitch);
                }
                AscendC::Add(total, total, Ub::At<Sum>(Ub::SCRATCH), patch.m * pitch);
                Then();
            }
            Finish(patch, total);
            AscendC::SetFlag<Event::V_MTE2>(slot_);
        }
    }

    /// The sums are at Ub::SUMS already.
    __aicore__ inline void FromUb(const Tiling::Work& tile)
    {
        const int64_t pitch = PitchInUb(tile);
        for (int64_t first = 0; first < tile.m; first += PATCH_ELEMENTS / pitch) {
            Finish(RowsOf(tile, first, PATCH_ELEMENTS / pitch), Ub::At<Sum>(Ub::SUMS + first * pitch * sizeof(Sum)));
        }
    }

    /// Only before anything else, while UB is all zeros.
    __aicore__ inline void Clear(Tiling::Work tile) const
    {
        // Fixpipe adds into the padding of an NZ matrix's last fractals too.
        if (launch_.problem.c.IsFractal()) {
            tile.n = Tiling::RoundUp(tile.n, launch_.problem.c.C0());
            tile.m = tile.row + tile.m == launch_.problem.m ? launch_.c.storage.lines - tile.row : tile.m;
        }
        const int64_t rows = PATCH_ELEMENTS / PitchInUb(tile);
        for (int64_t first = 0; first < tile.m; first += rows) {
            Store(RowsOf(tile, first, rows));
        }
    }

private:
    /// Limits each term to what its total can still take, so that adding it saturates. No step of this overflows.
    __aicore__ inline static void ClampToRoom(const AscendC::LocalTensor<int32_t>& terms,
                                              const AscendC::LocalTensor<int32_t>& totals, int32_t count)
    {
        const auto room = Ub::At<int32_t>(Ub::FETCHED);
        AscendC::Maxs(room, totals, 0, count);
        Then();
        AscendC::Muls(room, room, -1, count);
        Then();
        AscendC::Adds(room, room, INT32_MAX, count);
        Then();
        AscendC::Min(terms, terms, room, count);
        Then();
        // INT32_MIN - min(total, 0), by way of -(min(total, 0) + 1).
        AscendC::Mins(room, totals, 0, count);
        Then();
        AscendC::Adds(room, room, 1, count);
        Then();
        AscendC::Muls(room, room, -1, count);
        Then();
        AscendC::Adds(room, room, -INT32_MAX, count);
        Then();
        AscendC::Max(terms, terms, room, count);
        Then();
    }

    __aicore__ inline void Finish(const Tiling::Work& part, const AscendC::LocalTensor<Sum>& sums) const
    {
        const Tiling::GemmProblem& problem = launch_.problem;
        const Patch patch = {sums.template ReinterpretCast<float>(),
                             Ub::At<float>(Ub::SCRATCH),
                             static_cast<uint32_t>(part.m),
                             static_cast<uint32_t>(part.n),
                             static_cast<uint32_t>(PitchInUb(part)),
                             part.batch,
                             part.row,
                             part.column,
                             problem.n,
                             (launch_.c.Index(part.batch) * problem.m + part.row) * problem.n + part.column};
        if constexpr (!AscendC::Std::is_same_v<Sum, float> && !STAYS_INTEGER) {
            AscendC::Cast(patch.values, sums, AscendC::RoundMode::CAST_RINT, patch.Count());
            Then();
        }
        operation_(patch);

        AscendC::WaitFlag<Event::MTE3_V>(EVENT_ID0);
        if constexpr (AscendC::Std::is_same_v<C, float> || STAYS_INTEGER) {
            AscendC::DataCopy(Ub::At<C>(Ub::RESULT), sums.template ReinterpretCast<C>(), patch.Count());
        } else {
            AscendC::Cast(Ub::At<C>(Ub::RESULT), patch.values, AscendC::RoundMode::CAST_RINT, patch.Count());
        }
        Gemm::Order<Event::V_MTE3>();
        Store(part);
        AscendC::SetFlag<Event::MTE3_V>(EVENT_ID0);
    }

    /// An NZ matrix is strips of C0 columns, each of them row-major.
    __aicore__ inline void Store(const Tiling::Work& part) const
    {
        constexpr Tiling::Matrix FORM = Gemm::MATRIX<C, typename Mmad::LayoutC>;
        const Tiling::Storage& storage = launch_.c.storage;
        const int64_t strip = FORM.IsFractal() ? FORM.C0() : storage.pitch;
        for (int64_t done = 0; done < part.n; done += strip) {
            const int64_t column = part.column + done;
            const int64_t first = (column / strip * storage.lines + part.row) * strip + column % strip;
            Ub::CopyOut(launch_.c.ForBatch(part.batch) + first * sizeof(C), Ub::At<C>(Ub::RESULT)[done],
                        {part.m, Tiling::Smaller(strip, part.n - done), strip, PitchInUb(part)});
        }
    }

    const Gemm::Launch& launch_;
    const Operation& operation_;
    int32_t slot_ = 0;
};

}  // namespace Blaze::Epilogue::Block
