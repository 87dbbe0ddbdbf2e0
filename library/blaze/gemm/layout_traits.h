// What follows from an element type and a layout pattern.
#pragma once

#include "cube/tensors.h"
#include "tensor_api/atom/copy_operations.h"
#include "tensor_api/atom/mmad.h"

namespace Blaze::Gemm {

template <class...>
inline constexpr bool always_false_v = false;

using Cube::ELEMENT_BITS;
using Cube::FrameOf;
using Cube::IS_FP4;
using Tiling::CalcNzSize;

template <class Pattern>
struct FormatOf {
    static_assert(always_false_v<Pattern>, "a matrix is NDExtLayoutPtn, DNExtLayoutPtn, NZLayoutPtn or ZNLayoutPtn");
};

template <Tiling::Format FORMAT, class Pattern>
struct KnownFormat {
    static constexpr Tiling::Format value = FORMAT;
    using InGm = Pattern;
};

template <>
struct FormatOf<AscendC::Te::NDExtLayoutPtn> : KnownFormat<Tiling::Format::ND, AscendC::Te::NDExtLayoutPtn> {};
template <>
struct FormatOf<AscendC::Te::DNExtLayoutPtn> : KnownFormat<Tiling::Format::DN, AscendC::Te::DNExtLayoutPtn> {};
template <>
struct FormatOf<AscendC::Te::NZLayoutPtn> : KnownFormat<Tiling::Format::NZ, AscendC::Te::NZLayoutPtn> {};
template <>
struct FormatOf<AscendC::Te::ZNLayoutPtn> : KnownFormat<Tiling::Format::ZN, AscendC::Te::ZNLayoutPtn> {};
template <>
struct FormatOf<AscendC::Te::NDLayoutPtn> : FormatOf<AscendC::Te::NDExtLayoutPtn> {};
template <>
struct FormatOf<AscendC::Te::DNLayoutPtn> : FormatOf<AscendC::Te::DNExtLayoutPtn> {};

template <class Pattern>
struct TagToTrans {
    static constexpr bool value =
        FormatOf<Pattern>::value == Tiling::Format::DN || FormatOf<Pattern>::value == Tiling::Format::ZN;
};

template <class Pattern>
struct IsNzOrZn {
    static constexpr bool value =
        FormatOf<Pattern>::value == Tiling::Format::NZ || FormatOf<Pattern>::value == Tiling::Format::ZN;
};

template <class Pattern>
using IsTrans = TagToTrans<Pattern>;
template <class Pattern>
using IsWeightNz = IsNzOrZn<Pattern>;

/// A matrix of this type and pattern, as tiling describes it.
template <class T, class Pattern>
inline constexpr Tiling::Matrix MATRIX = {ELEMENT_BITS<T>, FormatOf<Pattern>::value, Cube::FIXED_C0<T>};

/// The layout in L1 that an operand reaches without being transposed on the way.
template <class Pattern, class T, bool TRANSPOSED = TagToTrans<Pattern>::value>
struct L1LayoutHelper {
    using Fractal = AscendC::Std::conditional_t<TRANSPOSED, AscendC::Te::ZNLayoutPtn, AscendC::Te::NZLayoutPtn>;
    using type = FrameOf<AscendC::Std::conditional_t<IsNzOrZn<Pattern>::value, Pattern, Fractal>, T>;
};

}  // namespace Blaze::Gemm
