// Brings the base blocks of one operand, with their MX exponents or their sparse index, through L1 to L0.
//
// L1 caches packets, which are rectangles of base blocks. MDL copies a whole packet at once. Norm copies each block
// when it is first needed, and so starts sooner.
#pragma once

#include "cube/flags.h"
#include "cube/loads.h"
#include "cube/zero_l1.h"
#include "matmul/job.h"

namespace AscendC::CubelabMatmul {

using Cube::Lines;
using L1Flags = Cube::FreeFlags<HardEvent::MTE1_MTE2>;

/// A rectangle of an operand, in elements.
struct Area {
    int64_t sideStart, depthStart, side, depth;
};

/// The part of a stored matrix with `bits` to an element. Its panels, if it has any, are 32 bytes wide.
CUBELAB_MATMUL_INLINE Lines LinesIn(const Source& source, const Area& area, int64_t bits, bool fractal)
{
    const bool deep = source.depthIsInner;
    const int64_t line = deep ? area.sideStart : area.depthStart;
    const int64_t byte = (deep ? area.depthStart : area.sideStart) * bits / 8;
    ascendc_assert(!fractal || byte % BLOCK_BYTES == 0,
                   "a base block of Matmul starts inside a fractal: make baseM, baseN and baseK multiples of C0");
    const int64_t offset =
        fractal ? byte / BLOCK_BYTES * source.pitch + line * BLOCK_BYTES : line * source.pitch + byte;
    return {source.address + offset,
            deep ? area.side : area.depth,
            DivideUp((deep ? area.depth : area.side) * bits, 8),
            source.pitch,
            1,
            0,
            0};
}

/// ND_ALIGN pads C's `n` columns with zeros. If it adds any, this zeros the part of L1 that is about to be loaded.
template <class Types>
CUBELAB_MATMUL_INLINE void ClearForPadding(int64_t n, int64_t address, int64_t bytes)
{
    if (ResultLayout<Types>::Columns(n) != n) {
        Cube::ZeroL1(address, bytes / BLOCK_BYTES);
        PipeBarrier<PIPE_MTE2>();
    }
}

template <class Types, bool IS_A>
class OperandCache {
    using Type = Std::conditional_t<IS_A, typename Types::A, typename Types::B>;
    using T = StoredAs<Type>;
    using L0 = Std::conditional_t<IS_A, Te::Location::L0A, Te::Location::L0B>;

    static constexpr int64_t BITS = Cube::ELEMENT_BITS<T>;
    static constexpr int64_t C0 = Tiling::C0_BITS / BITS;
    static constexpr int64_t SQUARE = Larger(C0, FRACTAL_ROWS);
    static constexpr int64_t DEPTH_UNIT = Types::MICRO ? Tiling::MX_DEPTH : SQUARE;
    static constexpr int64_t PAIR_BITS = 16;  // exponents travel in pairs, one for each 64 elements of depth
    static constexpr auto CALLBACK = IS_A ? Types::Callbacks::CopyA1Ptr : Types::Callbacks::CopyB1Ptr;
    static constexpr bool BY_PACKET = Types::LOADS_PACKETS;
    static constexpr int32_t FIRST_FLAG = LAST_FLAG - (IS_A ? 1 : 3);
    static constexpr int32_t NONE = -1;

    struct Slot {
        int32_t side = NONE, depth = NONE;  // which packet it holds
        int32_t blocks = 0;                 // how many of its base blocks have been loaded
    };

    /// Values and exponents, or an index, in L1, and the corner of the operand at which they start.
    struct Piece {
        Source values, exponents;
        int64_t sideStart, depthStart;
    };

public:
    /// The slots that this job needs in L1, ending at `top`.
    __aicore__ inline static Tiling::Ring Plan(const Job& job, int64_t top)
    {
        const Caching& caching = CachingOf(job);
        const int64_t slotBytes = BlockBytes(job) * caching.sideBlocks * caching.depthBlocks;
        return {top - slotBytes * caching.slots, slotBytes, caching.slots};
    }

    __aicore__ inline static int64_t L0Bytes(const Job& job)
    {
        return BytesOf<T>(PaddedSide(job, BaseSide(job)) * RoundUp(job.walk.baseK, DEPTH_UNIT));
    }

    __aicore__ inline void Forget() { slots_[0] = slots_[1] = {}; }

    /// Makes a base block the current one. True if that took a copy to L1.
    CUBELAB_MATMUL_INLINE bool Fetch(const Job& job, const Tiling::Ring& ring, const Area& block, L1Flags& flags)
    {
        // The kernel guards its own tensors in L1, perhaps with the very event ids that would guard the slots.
        if (ring.slotBytes == 0) {
            piece_ = PieceAt(job, 0, block);
            return false;
        }
        const Caching& caching = CachingOf(job);
        const int64_t sideIndex = block.sideStart / BaseSide(job);
        const int64_t depthIndex = block.depthStart / job.walk.baseK;
        Select(sideIndex / caching.sideBlocks, depthIndex / caching.depthBlocks, ring.slots, flags);
        Slot& slot = slots_[current_];
        const Area packet = Cut(job, slot.side * caching.sideBlocks, slot.depth * caching.depthBlocks,
                                caching.sideBlocks, caching.depthBlocks);
        const int64_t deep = DivideUp(packet.depth, job.walk.baseK);
        const int64_t wanted = BY_PACKET ? 0 : sideIndex % caching.sideBlocks * deep + depthIndex % caching.depthBlocks;
        const auto areaOf = [&](int64_t index) {
            return BY_PACKET ? packet
                             : Cut(job, slot.side * caching.sideBlocks + index / deep,
                                   slot.depth * caching.depthBlocks + index % deep, 1, 1);
        };
        const auto pieceOf = [&](int64_t index) {
            return PieceAt(job, ring.At(current_) + index * BlockBytes(job), areaOf(index));
        };
        const bool loads = slot.blocks <= wanted;
        for (; slot.blocks <= wanted; ++slot.blocks) {
            Load(job, pieceOf(slot.blocks), areaOf(slot.blocks));
        }
        piece_ = pieceOf(wanted);
        return loads;
    }

    /// Moves the current block to L0, and returns it as a tensor.
    CUBELAB_MATMUL_INLINE auto ToCube(const Job& job, const Area& block, int64_t l0) const
    {
        const int64_t side = RoundUp(block.side, FRACTAL_ROWS);
        const int64_t depth = Types::MICRO ? RoundUp(block.depth, DEPTH_UNIT) : block.depth;
        const Area inPiece = {block.sideStart - piece_.sideStart, block.depthStart - piece_.depthStart, side, depth};
        const Area whole = {block.sideStart, block.depthStart, side, depth};
        const Lines to = {static_cast<uint64_t>(l0), side, BytesOf<T>(depth), side * BLOCK_BYTES, 1, 0, 0};
        const Source& values = piece_.values;
        const Lines from = LinesIn(values, ValuesOf(job).place == Place::L1 ? whole : inPiece, BITS, true);
        Cube::LoadToL0<L0, T>(to, from, values.depthIsInner);
        if constexpr (Types::MICRO) {
            const Area pairs = InPairs(ExponentsOf(job).place == Place::L1 ? whole : inPiece);
            Cube::LoadExponentsToL0<L0>(l0, pairs.depth, LinesIn(piece_.exponents, pairs, PAIR_BITS, true));
        }
        using Frame = Cube::FrameOf<Std::conditional_t<IS_A, Te::NZLayoutPtn, Te::ZNLayoutPtn>, T>;
        return Te::MakeTensor(Te::MakeMemPtr<L0, T>(l0), IS_A ? Frame{}(side, depth) : Frame{}(depth, side));
    }

    /// The same for a sparse B, whose load takes one column of fractals at a time.
    CUBELAB_MATMUL_INLINE void SparseToCube(const Area& block, int64_t l0) const
    {
        const Source& values = piece_.values;
        const int64_t fractals = DivideUp(block.side, FRACTAL_ROWS);
        LoadData2DParams params;
        params.repeatTimes = fractals;
        int64_t offset = (block.depthStart - piece_.depthStart) / SPARSE_DEPTH * values.pitch +
                         (block.sideStart - piece_.sideStart) * BLOCK_BYTES;
        for (int64_t done = 0; done < block.depth; done += SPARSE_DEPTH) {
            LoadDataWithSparse(
                Cube::LocalAt<L0, int8_t>(l0), Cube::LocalAt<Te::Location::L1, int8_t>(values.address + offset),
                Cube::LocalAt<Te::Location::L1, uint8_t>(piece_.exponents.address + offset / BYTES_PER_INDEX_BYTE),
                params);
            offset += values.pitch;
            l0 += fractals * FRACTAL_ROWS * BLOCK_BYTES;
        }
    }

    /// MTE2 may overwrite the current packet once MTE1 has got this far. It stays valid until then.
    __aicore__ inline void Release(L1Flags& flags)
    {
        if (held_) {
            flags.Release(FIRST_FLAG + current_);
            held_ = false;
        }
    }

private:
    __aicore__ inline static const Source& ValuesOf(const Job& job) { return IS_A ? job.a : job.b; }
    __aicore__ inline static const Source& ExponentsOf(const Job& job) { return IS_A ? job.scaleA : job.scaleB; }
    __aicore__ inline static const Caching& CachingOf(const Job& job) { return IS_A ? job.cacheA : job.cacheB; }
    __aicore__ inline static int64_t BaseSide(const Job& job) { return IS_A ? job.walk.baseM : job.walk.baseN; }

    __aicore__ inline static int64_t PaddedSide(const Job& job, int64_t side)
    {
        return RoundUp(side, ValuesOf(job).depthIsInner ? FRACTAL_ROWS : SQUARE);
    }

    __aicore__ inline static Area InPairs(const Area& area)
    {
        return {area.sideStart, area.depthStart / DEPTH_UNIT, area.side, DivideUp(area.depth, DEPTH_UNIT)};
    }

    __aicore__ inline static int64_t ValueBytes(const Job& job, int64_t side, int64_t depth)
    {
        return ValuesOf(job).place == Place::L1 ? 0 : BytesOf<T>(PaddedSide(job, side) * RoundUp(depth, DEPTH_UNIT));
    }

    __aicore__ inline static int64_t BlockBytes(const Job& job)
    {
        const bool holdsExponents = Types::MICRO && ExponentsOf(job).place != Place::L1;
        const int64_t values = ValueBytes(job, BaseSide(job), job.walk.baseK);
        return values + (IS_SPARSE<Type> ? values / BYTES_PER_INDEX_BYTE : 0) +
               (holdsExponents ? BaseSide(job) * job.walk.baseK / Tiling::MX_GROUP : 0);
    }

    /// The area of so many base blocks, clipped to the operand.
    __aicore__ inline static Area Cut(const Job& job, int64_t sideIndex, int64_t depthIndex, int64_t sideBlocks,
                                      int64_t depthBlocks)
    {
        const int64_t sideStart = sideIndex * BaseSide(job);
        const int64_t depthStart = depthIndex * job.walk.baseK;
        return {sideStart, depthStart,
                Smaller(sideBlocks * BaseSide(job), (IS_A ? job.walk.m : job.walk.n) - sideStart),
                Smaller(depthBlocks * job.walk.baseK, job.walk.k - depthStart)};
    }

    /// What the kernel itself has put in L1 is used where it is.
    __aicore__ inline static Piece PieceAt(const Job& job, uint64_t address, const Area& area)
    {
        Piece piece = {ValuesOf(job), ExponentsOf(job), area.sideStart, area.depthStart};
        if (piece.values.place != Place::L1) {
            piece.values.address = address;
            piece.values.pitch = BLOCK_BYTES * (piece.values.depthIsInner ? PaddedSide(job, area.side)
                                                                          : RoundUp(area.depth, DEPTH_UNIT));
        }
        if (Types::MICRO && piece.exponents.place != Place::L1) {
            piece.exponents = {address + ValueBytes(job, area.side, area.depth),
                               static_cast<uint32_t>(InPairs(area).depth * BLOCK_BYTES)};
        }
        if constexpr (IS_SPARSE<Type>) {
            piece.exponents = {address + ValueBytes(job, area.side, area.depth),
                               static_cast<uint32_t>(piece.values.pitch / BYTES_PER_INDEX_BYTE)};
        }
        return piece;
    }

    __aicore__ inline void Select(int32_t side, int32_t depth, int32_t slots, L1Flags& flags)
    {
        const auto holds = [&](int32_t slot) { return slots_[slot].side == side && slots_[slot].depth == depth; };
        if (!holds(current_)) {
            Release(flags);
            current_ = current_ + 1 < slots ? current_ + 1 : 0;
        }
        if (!holds(current_)) {
            flags.Acquire(FIRST_FLAG + current_);
            slots_[current_] = {side, depth};
        }
        held_ = true;
    }

    CUBELAB_MATMUL_INLINE static void Load(const Job& job, const Piece& piece, const Area& area)
    {
        if constexpr (Types::MICRO) {
            const Area pairs = InPairs(area);
            if (!IS_A && ExponentsOf(job).place != Place::L1) {
                ClearForPadding<Types>(area.side, piece.exponents.address,
                                       2 * RoundUp(area.side, FRACTAL_ROWS) * pairs.depth);
            }
            LoadExponents(ExponentsOf(job), piece.exponents, pairs);
        }
        if constexpr (IS_SPARSE<Type>) {
            LoadIndex(ExponentsOf(job), piece.exponents, area);
        }
        const Source& source = ValuesOf(job);
        if (source.place == Place::L1) {
            return;
        }
        const auto bytes = static_cast<uint32_t>(ValueBytes(job, area.side, area.depth));
        const LocalTensor<int8_t> l1(TPosition::A1, piece.values.address, bytes);
        if constexpr (!IS_A) {
            ClearForPadding<Types>(area.side, piece.values.address, bytes);
        }
        if (source.place == Place::Constant) {
            InitConstValue(l1.ReinterpretCast<uint32_t>(),
                           InitConstValueParams<uint32_t>(1, bytes / BLOCK_BYTES, 0, source.address));
        } else if constexpr (CALLBACK != nullptr) {
            const int sideIndex = area.sideStart / BaseSide(job);
            const int depthIndex = area.depthStart / job.walk.baseK;
            CALLBACK(l1, reinterpret_cast<__gm__ void*>(source.address), IS_A ? sideIndex : depthIndex,
                     IS_A ? depthIndex : sideIndex, IS_A ? area.side : area.depth, IS_A ? area.depth : area.side,
                     job.userInfo, job.userData);
        } else {
            constexpr bool FRACTAL = Type::format == CubeFormat::NZ;
            Cube::CopyToL1<T>(piece.values.address, piece.values.pitch, LinesIn(source, area, BITS, FRACTAL), FRACTAL);
        }
        if constexpr (Types::MICRO) {
            const int64_t side = PaddedSide(job, area.side);
            source.depthIsInner ? Cube::PadMxKL1<T, true>(piece.values.address, side, area.depth)
                                : Cube::PadMxKL1<T, false>(piece.values.address, side, area.depth);
        }
    }

    /// In L1 a line of exponents runs along the side.
    CUBELAB_MATMUL_INLINE static void LoadExponents(const Source& source, const Source& to, const Area& pairs)
    {
        constexpr bool FRACTAL = Type::scaleFormat == CubeFormat::NZ;
        if (source.place == Place::L1) {
            return;
        }
        const Lines from = LinesIn(source, pairs, PAIR_BITS, FRACTAL);
        if (source.depthIsInner) {
            Cube::TransposeToL1<half>({to.address, pairs.depth, 2 * pairs.side, to.pitch, 1, 0, 0}, from);
        } else {
            Cube::CopyToL1<half>(to.address, to.pitch, from, FRACTAL);
        }
    }

    /// The index has B's layout at a quarter of the size.
    CUBELAB_MATMUL_INLINE static void LoadIndex(const Source& source, const Source& to, const Area& area)
    {
        constexpr int64_t ROW_BYTES = BLOCK_BYTES / BYTES_PER_INDEX_BYTE;
        const uint64_t first =
            source.address + area.depthStart / SPARSE_DEPTH * source.pitch + area.sideStart * ROW_BYTES;
        const int64_t lines = RoundUp(area.side, FRACTAL_ROWS) / BYTES_PER_INDEX_BYTE;
        const int64_t bytes = DivideUp(area.depth, SPARSE_DEPTH) * BLOCK_BYTES;
        Cube::CopyToL1<uint8_t>(to.address, to.pitch, {first, lines, bytes, source.pitch, 1, 0, 0}, true);
    }

    Slot slots_[2];
    Piece piece_ = {};
    int32_t current_ = 0;
    bool held_ = false;
};

}  // namespace AscendC::CubelabMatmul
