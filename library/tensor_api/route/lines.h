// What the routes need to know of a tensor, with its nesting and its element type taken away.
//
// Every matrix pattern stores lines: rows for ND and NZ, columns for DN and ZN. A plain matrix stores each line whole.
// A fractal matrix cuts its lines into blocks of C0 elements and stores one panel after another, where a panel is the
// same block of every line. So DN to ZN is the same copy as ND to NZ, and one route serves both.
#pragma once

#include "tensor_api/layout/frame.h"
#include "tensor_api/memory/tensor.h"

namespace AscendC::Te::Detail {

/// All in bytes, but for the counts.
struct Lines {
    uint64_t address;
    int64_t count;
    int64_t bytes;
    int64_t pitch;  // between lines, or between the panels of a fractal matrix
    int64_t matrices;
    int64_t matrixPitch;
    uint8_t cacheMode;

    TE_INLINE int64_t Panels() const { return DivideUp(bytes, BLOCK_BYTES); }

    TE_INLINE Lines Matrix(int64_t index) const
    {
        return {address + index * matrixPitch, count, bytes, pitch, 1, 0, cacheMode};
    }
};

template <class Tensor, class... Patterns>
inline constexpr bool HAS_PATTERN = Std::is_one_of_v<GetLayoutPattern<Tensor>, Patterns...>;
template <class Tensor>
inline constexpr bool IS_ND = HAS_PATTERN<Tensor, NDLayoutPtn, NDExtLayoutPtn>;
template <class Tensor>
inline constexpr bool IS_DN = HAS_PATTERN<Tensor, DNLayoutPtn, DNExtLayoutPtn>;
template <class Tensor>
inline constexpr bool IS_PLAIN = IS_ND<Tensor> || IS_DN<Tensor>;
template <class Tensor>
inline constexpr bool IS_FRACTAL = HAS_PATTERN<Tensor, NZLayoutPtn, ZNLayoutPtn>;
template <class Tensor>
inline constexpr bool IS_SCALE_A = HAS_PATTERN<Tensor, ScaleANDLayoutPtn, ScaleADNLayoutPtn, ZZLayoutPtn>;
template <class Tensor>
inline constexpr bool IS_SCALE_B = HAS_PATTERN<Tensor, ScaleBNDLayoutPtn, ScaleBDNLayoutPtn, NNLayoutPtn>;
template <class Tensor>
inline constexpr bool HAS_PANELS = IS_FRACTAL<Tensor> || HAS_PATTERN<Tensor, ZZLayoutPtn, NNLayoutPtn>;

/// The axis along which a line runs: 0 down a column, 1 along a row. Scales count in pairs along K, which makes ZZ
/// the ZN of 16-bit elements, and NN their NZ.
template <class Tensor>
inline constexpr size_t LINE_AXIS =
    IS_DN<Tensor> || HAS_PATTERN<Tensor, ZNLayoutPtn, ZZLayoutPtn, ScaleADNLayoutPtn, ScaleBDNLayoutPtn> ? 0 : 1;

template <class Tensor, class Place>
inline constexpr bool IS_IN = Std::is_same_v<GetMemLocation<Tensor>, Place>;

/// In L0A and L0B an 8-bit float may go by its MX name.
template <class T>
using Unscaled = Std::conditional_t<Std::is_same_v<T, mx_fp8_e4m3_t>, fp8_e4m3fn_t,
                                    Std::conditional_t<Std::is_same_v<T, mx_fp8_e5m2_t>, fp8_e5m2_t, T>>;

template <class Tensor>
using ValueOf = Unscaled<typename Tensor::valueType>;

template <class Tensor>
inline constexpr bool IS_BATCHED = IS_BATCH<Std::remove_cvref_t<decltype(typename Tensor::layoutType().Shape())>>;

template <class S, class D, class Pattern, class Trait>
TE_INLINE constexpr size_t NamedC0(const Layout<S, D, Std::tuple<Pattern, Trait>>& /*layout*/)
{
    return C0_FROM<Trait>;
}

/// The C0 that a fractal tensor's layout was made with.
template <class Tensor>
TE_INLINE constexpr size_t LayoutC0()
{
    constexpr size_t AXIS = HAS_PATTERN<Tensor, NZLayoutPtn, ZZLayoutPtn> ? 1 : 0;
    using Inside = decltype(Get<AXIS, 0>(MatrixOf(typename Tensor::layoutType()).Shape()));
    if constexpr (IS_STATIC<Inside>) {
        return Inside::value;
    } else {
        return NamedC0(typename Tensor::layoutType());
    }
}

template <class Tensor>
TE_INLINE constexpr bool HasOwnC0()
{
    if constexpr (HAS_PANELS<Tensor>) {
        return LayoutC0<Tensor>() == C0_ELEMENT<ValueOf<Tensor>>;
    } else {
        return true;
    }
}

/// True, or a compile error: what every copy that changes no value asks of its operands.
template <class To, class From, class Dst, class Src>
TE_INLINE constexpr bool CanMove()
{
    if constexpr (!IS_IN<Dst, To> || !IS_IN<Src, From>) {
        TE_REFUSE(Dst, "the tensors are not in the memories that this copy names: Copy(atom, dst, src)");
    } else if constexpr (!Std::is_same_v<ValueOf<Dst>, ValueOf<Src>>) {
        TE_REFUSE(Dst, "this copy converts nothing: give both tensors the same element type");
    } else if constexpr (HAS_PATTERN<Dst, Std::ignore_t> || HAS_PATTERN<Src, Std::ignore_t>) {
        TE_REFUSE(Dst, "a layout has no pattern: make it with MakeFrameLayout or MakePatternLayout");
    } else if constexpr (!HasOwnC0<Dst>() || !HasOwnC0<Src>()) {
        TE_REFUSE(Dst, "C0 does not fit the element type T: make the layout with LayoutTraitDefault<T>");
    } else {
        return true;
    }
    return false;
}

template <class Tensor>
TE_INLINE uint64_t AddressOf(const Tensor& tensor)
{
    return reinterpret_cast<uint64_t>(tensor.Data().Get());
}

/// The step between fractals, or between the elements of a flat layout.
template <size_t AXIS, class Matrix>
TE_INLINE constexpr int64_t OuterStep(const Matrix& matrix)
{
    if constexpr (Matrix::depth == 1) {
        return Get<AXIS>(matrix.Stride());
    } else {
        return Get<AXIS, 1>(matrix.Stride());
    }
}

template <class Tensor>
TE_INLINE Lines LinesOf(const Tensor& tensor)
{
    using T = ValueOf<Tensor>;
    constexpr size_t ALONG = LINE_AXIS<Tensor>;
    constexpr size_t ACROSS = 1 - ALONG;
    // A line of scales that runs across K holds two of them for each of its positions.
    constexpr int64_t PAIR = (IS_SCALE_A<Tensor> && ALONG == 0) || (IS_SCALE_B<Tensor> && ALONG == 1) ? MX_SCALE_K0 : 1;
    const auto matrix = MatrixOf(tensor.Layout());
    static_assert(decltype(matrix)::rank == 2, "a copy takes a matrix or a batch of them: Squeeze the other modes");
    Lines lines = {AddressOf(tensor),
                   DivideUp(Size<ACROSS>(matrix), PAIR),
                   BytesOf<T>(Times(Size<ALONG>(matrix), PAIR)),
                   BytesOf<T>(OuterStep<(HAS_PANELS<Tensor> ? ALONG : ACROSS)>(matrix)),
                   1,
                   0,
                   tensor.Engine().GetCacheMode()};
    if constexpr (IS_BATCHED<Tensor>) {
        lines.matrices = Get<0>(tensor.Shape());
        lines.matrixPitch = BytesOf<T>(Get<0>(tensor.Stride()));
    }
    TE_EXPECT((lines.count | lines.bytes | lines.pitch | lines.matrices | lines.matrixPitch) >= 0, NotNegative);
    return lines;
}

/// A copy moves what both of its operands cover. For these two, lines run the same way.
TE_INLINE Lines Overlap(Lines from, const Lines& to)
{
    from.count = Least(from.count, to.count);
    from.bytes = Least(from.bytes, to.bytes);
    from.matrices = Least(from.matrices, to.matrices);
    return from;
}

/// What the basic API moves in place of T: a byte of two 4-bit values, or half of a 64-bit one.
template <class T>
using Unit = Std::conditional_t<sizeof(T) == 1, int8_t, Std::conditional_t<sizeof(T) == 2, half, float>>;

template <class Place, class T>
TE_INLINE LocalTensor<T> Local(uint64_t address)
{
    return LocalTensor<T>(Memory<Place>::POSITION, static_cast<uint32_t>(address), 0);
}

template <class T>
TE_INLINE GlobalTensor<T> Global(uint64_t address, uint8_t cacheMode)
{
    GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(address));
    if (cacheMode == static_cast<uint8_t>(CacheMode::CACHE_MODE_DISABLE)) {
        tensor.SetL2CacheHint(AscendC::CacheMode::CACHE_MODE_DISABLE);
    }
    return tensor;
}

}  // namespace AscendC::Te::Detail
