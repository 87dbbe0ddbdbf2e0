// MakeFrameLayout: the layout without gaps that a pattern gives a matrix, a batch of matrices or an image.
#pragma once

#include "tensor_api/layout/pattern.h"

namespace AscendC::Te {
namespace Detail {

template <class Pattern>
inline constexpr bool IS_SCALE_IN_GM =
    Std::is_one_of_v<Pattern, ScaleANDLayoutPtn, ScaleADNLayoutPtn, ScaleBNDLayoutPtn, ScaleBDNLayoutPtn>;

template <class Pattern>
using DefaultC0 = Std::conditional_t<IS_SCALE_IN_GM<Pattern> || Std::is_same_v<Pattern, NNLayoutPtn>, _2, _16>;

enum class Order { AlongRows, DownColumns };

/// Tiles of TILE_ROWS x TILE_COLUMNS. The step inside a tile along an axis of one element is 0.
template <Order OF_TILES, Order IN_TILE, size_t TILE_ROWS, size_t TILE_COLUMNS, class Rows, class Columns>
TE_INLINE constexpr auto Tiled(Rows rows, Columns columns)
{
    constexpr bool ALONG = IN_TILE == Order::AlongRows;
    constexpr Std::Int<TILE_ROWS == 1 ? 0 : ALONG ? TILE_COLUMNS : 1> ROW_STEP;
    constexpr Std::Int<TILE_COLUMNS == 1 ? 0 : ALONG ? 1 : TILE_ROWS> COLUMN_STEP;
    constexpr Std::Int<TILE_ROWS * TILE_COLUMNS> TILE;
    const auto down = Apply<DivideUp>(rows, Std::Int<TILE_ROWS>{});
    const auto across = Apply<DivideUp>(columns, Std::Int<TILE_COLUMNS>{});
    const auto shape = MakeShape(MakeShape(Std::Int<TILE_ROWS>{}, down), MakeShape(Std::Int<TILE_COLUMNS>{}, across));
    if constexpr (OF_TILES == Order::AlongRows) {
        return MakeLayout(shape,
                          MakeStride(MakeStride(ROW_STEP, Apply<Times>(across, TILE)), MakeStride(COLUMN_STEP, TILE)));
    } else {
        return MakeLayout(shape,
                          MakeStride(MakeStride(ROW_STEP, TILE), MakeStride(COLUMN_STEP, Apply<Times>(down, TILE))));
    }
}

template <class Pattern, size_t C0, class Rows, class Columns>
TE_INLINE constexpr auto MatrixFrame(Rows rows, Columns columns)
{
    constexpr Order Z = Order::AlongRows;
    constexpr Order N = Order::DownColumns;
    if constexpr (Std::is_same_v<Pattern, NDLayoutPtn>) {
        return MakeLayout(MakeShape(rows, columns), MakeStride(columns, _1{}));
    } else if constexpr (Std::is_same_v<Pattern, DNLayoutPtn>) {
        return MakeLayout(MakeShape(rows, columns), MakeStride(_1{}, rows));
    } else if constexpr (Std::is_one_of_v<Pattern, NDExtLayoutPtn, ScaleANDLayoutPtn>) {
        return Tiled<Z, Z, 1, 1>(rows, columns);
    } else if constexpr (Std::is_one_of_v<Pattern, DNExtLayoutPtn, ScaleBDNLayoutPtn>) {
        return Tiled<N, N, 1, 1>(rows, columns);
    } else if constexpr (Std::is_same_v<Pattern, NZLayoutPtn>) {
        return Tiled<N, Z, FRACTAL_FIXED, C0>(rows, columns);
    } else if constexpr (Std::is_same_v<Pattern, ZNLayoutPtn>) {
        return Tiled<Z, N, C0, FRACTAL_FIXED>(rows, columns);
    } else if constexpr (Std::is_same_v<Pattern, ZZLayoutPtn>) {
        return Tiled<Z, Z, FRACTAL_FIXED, C0>(rows, columns);
    } else if constexpr (Std::is_same_v<Pattern, NNLayoutPtn>) {
        return Tiled<N, N, C0, FRACTAL_FIXED>(rows, columns);
    } else if constexpr (Std::is_same_v<Pattern, ScaleADNLayoutPtn>) {
        return Tiled<N, Z, 1, MX_SCALE_K0>(rows, columns);
    } else {
        constexpr bool SUPPORTED = Std::is_same_v<Pattern, ScaleBNDLayoutPtn>;
        static_assert(SUPPORTED,
                      "Unsupported layout pattern: give MakeFrameLayout a matrix pattern, such as NDExtLayoutPtn");
        return Tiled<Z, N, MX_SCALE_K0, 1>(rows, columns);
    }
}

template <class Pattern, size_t C0, class First, class... Rest>
TE_INLINE constexpr auto Frame(First first, Rest... rest)
{
    if constexpr (IS_IMAGE<Pattern>) {
        static_assert(sizeof...(Rest) == (Std::is_same_v<Pattern, NC1HWC0LayoutPtn> ? 4 : 3),
                      "an image takes one extent for each letter of its pattern");
        return MakeLayout(MakeShape(first, rest...));
    } else if constexpr (sizeof...(Rest) == 1) {
        return MatrixFrame<Pattern, C0>(first, rest...);
    } else {
        static_assert(sizeof...(Rest) == 2, "MakeFrameLayout takes (rows, columns) or (batch, rows, columns)");
        const auto matrix = MatrixFrame<Pattern, C0>(rest...);
        return MakeLayout(MakeShape(first, matrix.Shape()), MakeStride(matrix.Size(), matrix.Stride()));
    }
}

}  // namespace Detail

/// `Trait` gives C0: a layout trait, a Std::Int or the element type.
template <class Pattern, class Trait = Detail::DefaultC0<Pattern>, class... Extents>
TE_INLINE constexpr auto MakeFrameLayout(const Extents&... extents)
{
    const auto frame =
        Detail::Frame<Pattern, Detail::C0_FROM<Trait>>(static_cast<Detail::Widened<Extents>>(extents)...);
    return MakePatternLayout<Pattern, Trait>(frame.Shape(), frame.Stride());
}

template <class Pattern, size_t C0, class... Extents>
TE_INLINE constexpr auto MakeFrameLayout(const Extents&... extents)
{
    return MakeFrameLayout<Pattern, Std::Int<C0>>(extents...);
}

/// LayoutTraitScale and LayoutTraitFP4 may be written without their arguments.
template <class Pattern, template <class...> class Trait, class... Extents>
TE_INLINE constexpr auto MakeFrameLayout(const Extents&... extents)
{
    return MakeFrameLayout<Pattern, Trait<>>(extents...);
}

/// MakeFrameLayout as a type, to pass to a template.
template <class Pattern, class Trait = Detail::DefaultC0<Pattern>>
struct FrameLayoutFormat {
    template <class... Extents>
    TE_INLINE constexpr auto operator()(const Extents&... extents) const
    {
        return MakeFrameLayout<Pattern, Trait>(extents...);
    }
};

}  // namespace AscendC::Te
