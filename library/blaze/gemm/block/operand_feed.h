// Brings one operand from GM through L1 to L0, with its MX exponents if it has any.
//
// B is handled as the transpose of A, so this file speaks of a tile's side (M or N) and its depth (K).
#pragma once

#include "blaze/gemm/block/widened_slots.h"
#include "cube/loads.h"
#include "cube/zero_l1.h"

namespace Blaze::Gemm::Block {

/// Where a step's piece of one operand lies in L1, in bytes.
struct L1Piece {
    int64_t values = 0;
    int64_t exponents = 0;
};

/// With WIDENED, the vector cores bring the values, and T is their type by then.
template <bool IS_A, class T, class Pattern, bool MICRO, bool WIDENED = false>
class OperandFeed {
    template <class ForA, class ForB>
    using Either = AscendC::Std::conditional_t<IS_A, ForA, ForB>;

    using L0 = Either<AscendC::Te::Location::L0A, AscendC::Te::Location::L0B>;
    using L0Frame = FrameOf<Either<AscendC::Te::NZLayoutPtn, AscendC::Te::ZNLayoutPtn>, T>;
    using L1Frame = typename L1LayoutHelper<Pattern, T>::type;
    using ToL0 = Either<AscendC::Te::CopyL12L0A, AscendC::Te::CopyL12L0B>;

    static constexpr bool TRANSPOSED = TagToTrans<Pattern>::value;
    static constexpr int64_t C0 = Tiling::C0_BITS / ELEMENT_BITS<T>;

public:
    __aicore__ inline OperandFeed(const Launch& launch, const Tiling::BufferPlan& plan)
        : stack_(IS_A ? launch.a : launch.b),
          exponents_(IS_A ? launch.scaleA : launch.scaleB),
          l1_(IS_A ? plan.l1A : plan.l1B),
          l1Exponents_(IS_A ? plan.l1ScaleA : plan.l1ScaleB),
          l0_(IS_A ? plan.l0A : plan.l0B),
          granule_(Tiling::Granule(launch.problem)),
          resident_(launch.config.pipeline.fullLoad == (IS_A ? Tiling::FullLoad::A : Tiling::FullLoad::B)),
          widened_(WIDENED ? WidenedSlots(launch, AscendC::GetBlockIdx()) : WidenedSlots())
    {
        for (int32_t slot = 0; WIDENED && slot < l1_.slots; ++slot) {
            WidenedSlots::Free(slot);
        }
    }

    /// Starts a tile. True if this operand stays whole in L1 (a full load), and what L1 holds has to be replaced.
    __aicore__ inline bool Begin(const Tiling::Work& work)
    {
        GM_ADDR matrix = stack_.ForBatch(work.batch);
        const bool same = matrix == matrix_ && Start(work) == Start(work_) && Side(work) == Side(work_) &&
                          work.depth == work_.depth && work.k == work_.k;
        matrix_ = matrix;
        work_ = work;
        loaded_ = resident_ && same;
        return resident_ && !same;
    }

    /// Loads `k` elements of depth, from `from` within the tile on. With no depth at all it loads zeros, so that the
    /// cube still writes C.
    __aicore__ inline L1Piece Load(int64_t slot, int64_t from, int64_t k, bool asVector = false) const
    {
        const int64_t side = PaddedSide(Side(work_));
        const L1Piece piece =
            resident_ ? L1Piece{l1_.start + Bytes(side * from), l1Exponents_.start + side * from / Tiling::MX_GROUP}
                      : L1Piece{l1_.At(slot), l1Exponents_.At(slot)};
        if (loaded_) {
            return piece;
        }
        if constexpr (WIDENED) {
            widened_.OnLoad(slot, side * Tiling::RoundUp(Tiling::Larger(k, 1), granule_.k));
        } else if (k == 0) {
            Cube::ZeroL1(piece.values, Bytes(side * granule_.k) / Cube::BLOCK_BYTES);
        } else {
            LoadValues(piece, work_.depth + from, k, asVector);
        }
        if constexpr (MICRO) {
            k == 0 ? Cube::ZeroL1(piece.exponents, 2 * side / Cube::BLOCK_BYTES)
                   : LoadExponents(piece, work_.depth + from, k);
        }
        return piece;
    }

    __aicore__ inline static void BeforeReading(int32_t slot)
    {
        if constexpr (WIDENED) {
            WidenedSlots::BeforeReading(slot);
        }
    }

    __aicore__ inline static void AfterReading(int32_t slot)
    {
        if constexpr (WIDENED) {
            WidenedSlots::AfterReading(slot);
        }
    }

    /// Moves `k` elements of depth to an L0 slot, from `from` within a piece that is `pieceK` deep.
    __aicore__ inline void ToCube(int64_t slot, L1Piece piece, int64_t side, int64_t pieceK, int64_t from,
                                  int64_t k) const
    {
        AscendC::Te::Copy(AscendC::Te::MakeCopy(ToL0{}), InL0(slot, side, k), InL1(piece, side, pieceK, from, k));
        if constexpr (MICRO) {
            ExponentsToCube(slot, piece, side, pieceK, from, k);
        }
    }

    /// GEMV reads one row of A as consecutive elements, which is also how K / C0 rows of one fractal column lie.
    static constexpr bool CAN_BE_VECTOR =
        IS_A && FormatOf<Pattern>::value == Tiling::Format::ND && !MICRO && ELEMENT_BITS<T> >= 8;

    __aicore__ inline void VectorToCube(int64_t slot, L1Piece piece, int64_t from, int64_t k) const
    {
        const int64_t rows = Tiling::DivideUp(k, C0);
        const auto l1 =
            Te::MakeTensor(Te::MakeMemPtr<Te::Location::L1, T>(piece.values + Bytes(from)), L0Frame{}(rows, C0));
        Te::Copy(Te::MakeCopy(ToL0{}), InL0(slot, rows, C0), l1);
    }

    __aicore__ inline auto InL0(int64_t slot, int64_t side, int64_t k) const
    {
        const auto [rows, columns] = Turn(side, k);
        return AscendC::Te::MakeTensor(AscendC::Te::MakeMemPtr<L0, T>(l0_.At(slot)), L0Frame{}(rows, columns));
    }

private:
    __aicore__ inline static Tiling::Cell Turn(int64_t side, int64_t depth)
    {
        return IS_A ? Tiling::Cell{side, depth} : Tiling::Cell{depth, side};
    }
    __aicore__ inline static int64_t Start(const Tiling::Work& work) { return IS_A ? work.row : work.column; }
    __aicore__ inline static int64_t Side(const Tiling::Work& work) { return IS_A ? work.m : work.n; }
    __aicore__ inline static int64_t Bytes(int64_t elements) { return elements * ELEMENT_BITS<T> / 8; }
    __aicore__ inline static int64_t Exponents(int64_t k) { return 2 * Tiling::DivideUp(k, Tiling::MX_DEPTH); }
    __aicore__ inline int64_t PaddedSide(int64_t side) const
    {
        return Tiling::RoundUp(side, IS_A ? granule_.m : granule_.n);
    }

    template <class Tensor>
    __aicore__ inline static auto Part(const Tensor& tensor, Tiling::Cell corner, Tiling::Cell size)
    {
        return tensor.Slice(AscendC::Te::MakeCoord(corner.row, corner.column),
                            AscendC::Te::MakeShape(size.row, size.column));
    }

    __aicore__ inline auto InL1(L1Piece piece, int64_t side, int64_t pieceK, int64_t from, int64_t k) const
    {
        const auto [rows, columns] = Turn(PaddedSide(side), Tiling::RoundUp(pieceK, granule_.k));
        return Part(Te::MakeTensor(Te::MakeMemPtr<Te::Location::L1, T>(piece.values), L1Frame{}(rows, columns)),
                    Turn(0, from), Turn(side, k));
    }

    __aicore__ inline void LoadValues(L1Piece piece, int64_t depth, int64_t k, bool asVector) const
    {
        const auto [row, column] = Turn(Start(work_), depth);
        const auto [rows, columns] = Turn(Side(work_), k);
        const auto source = GmTile<T, Pattern>(matrix_, stack_.storage, row, column, rows, columns);
        if (!asVector) {
            Te::Copy(Te::MakeCopy(Te::CopyGM2L1{}), InL1(piece, Side(work_), k, 0, k), source);
        } else if constexpr (CAN_BE_VECTOR) {
            Te::Copy(Te::MakeCopy(Te::CopyGM2L1{}), Cube::RowAt<Te::Location::L1, T>(piece.values, k), source);
        }
        if constexpr (MICRO) {
            Cube::PadMxKL1<T, IS_A != TRANSPOSED>(piece.values, PaddedSide(Side(work_)), k);
        }
    }

    template <class ExponentPattern, class Pointer>
    __aicore__ inline static auto ExponentTensor(Pointer pointer, int64_t side, int64_t exponents)
    {
        const auto [rows, columns] = Turn(side, exponents);
        return AscendC::Te::MakeTensor(
            pointer, AscendC::Te::FrameLayoutFormat<ExponentPattern, AscendC::Std::Int<2>>{}(rows, columns));
    }

    template <class Memory>
    __aicore__ inline static auto OnChipExponents(int64_t offset, int64_t side, int64_t k)
    {
        return ExponentTensor<Either<Te::ZZLayoutPtn, Te::NNLayoutPtn>>(Te::MakeMemPtr<Memory, fp8_e8m0_t>(offset),
                                                                        side, Exponents(k));
    }

    __aicore__ inline void LoadExponents(L1Piece piece, int64_t depth, int64_t k) const
    {
        using InGm = AscendC::Std::conditional_t<TRANSPOSED, Either<Te::ScaleADNLayoutPtn, Te::ScaleBDNLayoutPtn>,
                                                 Either<Te::ScaleANDLayoutPtn, Te::ScaleBNDLayoutPtn>>;
        auto* address = reinterpret_cast<__gm__ fp8_e8m0_t*>(exponents_.ForBatch(work_.batch));
        const auto all = ExponentTensor<InGm>(Te::MakeMemPtr<Te::Location::GM>(address), exponents_.storage.lines,
                                              exponents_.storage.pitch);
        Te::Copy(Te::MakeCopy(Te::CopyGM2L1{}), OnChipExponents<Te::Location::L1>(piece.exponents, Side(work_), k),
                 Part(all, Turn(Start(work_), depth / Tiling::MX_DEPTH * 2), Turn(Side(work_), Exponents(k))));
    }

    __aicore__ inline void ExponentsToCube(int64_t slot, L1Piece piece, int64_t side, int64_t pieceK, int64_t from,
                                           int64_t k) const
    {
        Te::Copy(Te::MakeCopy(Either<Te::CopyL12L0ScaleA, Te::CopyL12L0ScaleB>{}),
                 OnChipExponents<Either<Te::Location::L0ScaleA, Te::Location::L0ScaleB>>(
                     Cube::ExponentOffset(l0_.At(slot)), side, k),
                 Part(OnChipExponents<Te::Location::L1>(piece.exponents, side, pieceK), Turn(0, Exponents(from)),
                      Turn(side, Exponents(k))));
    }

    const Stack& stack_;
    const Stack& exponents_;
    Tiling::Ring l1_, l1Exponents_, l0_;
    Tiling::TileShape granule_;
    bool resident_;  // the whole depth stays in L1: a full load
    WidenedSlots widened_;
    bool loaded_ = false;  // L1 holds this tile's operand already
    GM_ADDR matrix_ = nullptr;
    Tiling::Work work_;
};

}  // namespace Blaze::Gemm::Block
