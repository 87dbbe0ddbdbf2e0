// asc::te, the vendor's newer spelling, for layouts and tensors. The types are those of AscendC::Te, so the two mix.
#pragma once

#include "tensor_api/layout/frame.h"
#include "tensor_api/memory/tensor.h"

// NOLINTBEGIN(readability-identifier-naming)
namespace asc::te {

namespace Std = AscendC::Std;
namespace camel = AscendC::Te;

using camel::_, camel::_0, camel::_1, camel::_2, camel::_3, camel::_4, camel::_5, camel::_6, camel::_7, camel::_8;
using camel::_16, camel::_32, camel::_64, camel::_128, camel::_256, camel::_512, camel::_1024, camel::_2048;
using camel::_4096;

using nd_layout_ptn = camel::NDLayoutPtn;
using dn_layout_ptn = camel::DNLayoutPtn;
using nd_ext_layout_ptn = camel::NDExtLayoutPtn;
using dn_ext_layout_ptn = camel::DNExtLayoutPtn;
using nz_layout_ptn = camel::NZLayoutPtn;
using zn_layout_ptn = camel::ZNLayoutPtn;
using zz_layout_ptn = camel::ZZLayoutPtn;
using nn_layout_ptn = camel::NNLayoutPtn;
using scalea_nd_layout_ptn = camel::ScaleANDLayoutPtn;
using scalea_dn_layout_ptn = camel::ScaleADNLayoutPtn;
using scaleb_nd_layout_ptn = camel::ScaleBNDLayoutPtn;
using scaleb_dn_layout_ptn = camel::ScaleBDNLayoutPtn;
using nchw_layout_ptn = camel::NCHWLayoutPtn;
using nhwc_layout_ptn = camel::NHWCLayoutPtn;
using nc1hwc0_layout_ptn = camel::NC1HWC0LayoutPtn;

namespace location {
using invalid = camel::Location::INVALID;
using gm = camel::Location::GM;
using ub = camel::Location::UB;
using l1 = camel::Location::L1;
using l0a = camel::Location::L0A;
using l0b = camel::Location::L0B;
using l0scalea = camel::Location::L0ScaleA;
using l0scaleb = camel::Location::L0ScaleB;
using l0c = camel::Location::L0C;
using bias = camel::Location::BIAS;
using fixbuf = camel::Location::FIXBUF;
}  // namespace location

namespace attr_info {
using shape = camel::AttrInfo::Shape;
using stride = camel::AttrInfo::Stride;
using row = camel::AttrInfo::Row;
using column = camel::AttrInfo::Column;
}  // namespace attr_info

enum class cache_mode : uint8_t { normal = 0, disable = 4, last, persistent };

// clang-format off
template <class... Ts> using shape = Std::tuple<Ts...>;
template <class... Ts> using stride = Std::tuple<Ts...>;
template <class... Ts> using coord = Std::tuple<Ts...>;
template <class S, class D, class Info = Std::ignore_t> using layout = camel::Layout<S, D, Info>;

template <class T> inline constexpr size_t c0_element = camel::C0_ELEMENT<T>;
template <class T = void> inline constexpr size_t c0_size = camel::C0_SIZE<T>;
template <class T> inline constexpr bool is_attr_tensor_v = camel::IsAttrTensorV<T>;
template <class T> inline constexpr bool is_layout_v = camel::IsLayoutV<T>;
template <class T> inline constexpr bool is_b4_type = camel::Detail::BITS<T> == 4;
template <class T, class Pattern>
inline constexpr bool is_satisfied_ptn_format_v = camel::IsSatisfiedPtnFormatV<T, Pattern>;

template <class T> using get_layout_pattern = camel::GetLayoutPattern<T>;
template <class T> using get_mem_location = camel::GetMemLocation<T>;
template <class Pointer>
using get_attribute_element_type = camel::Detail::ValueIn<camel::Detail::PlaceOfPointer<Pointer, location::gm>, Pointer>;
template <class T, class C0> using layout_trait = camel::LayoutTrait<T, C0>;
template <class T = uint16_t, class C0 = Std::Int<c0_element<T>>>
using layout_trait_default = camel::LayoutTraitDefault<T, C0::value>;
template <class Pattern, class Trait = camel::Detail::DefaultC0<Pattern>>
using frame_layout_format = camel::FrameLayoutFormat<Pattern, Trait>;

/// A function whose own template arguments are all of one kind: types, or indices.
#define TE_RESPELL(Kind, name, Name)                                                                                   \
    template <Kind... GIVEN, class... Arguments>                                                                       \
    TE_INLINE constexpr auto name(Arguments&&... arguments)                                                            \
    {                                                                                                                  \
        return camel::Name<GIVEN...>(static_cast<Arguments&&>(arguments)...);                                          \
    }

/// The same for one that takes a layout. Naming its type makes it win against a function of std.
#define TE_RESPELL_QUERY(name, Name)                                                                                   \
    template <size_t... MODES, class S, class D, class Info>                                                           \
    TE_INLINE constexpr auto name(const camel::Layout<S, D, Info>& of) { return camel::Name<MODES...>(of); }

TE_RESPELL(class, make_shape, MakeShape)
TE_RESPELL(class, make_stride, MakeStride)
TE_RESPELL(class, make_coord, MakeCoord)
TE_RESPELL(class, make_layout, MakeLayout)
TE_RESPELL(class, make_frame_layout, MakeFrameLayout)
TE_RESPELL(class, make_pattern_layout, MakePatternLayout)
TE_RESPELL(class, make_mem_ptr, MakeMemPtr)
TE_RESPELL(class, make_tensor, MakeTensor)
TE_RESPELL(class, slice, Slice)
TE_RESPELL(class, crd2idx, Crd2Idx)
TE_RESPELL(class, get_total_row_shape, GetTotalRowShape)
TE_RESPELL(class, get_total_column_shape, GetTotalColumnShape)
TE_RESPELL(size_t, squeeze, Squeeze)
TE_RESPELL(size_t, get, Get)
TE_RESPELL_QUERY(get_shape, GetShape)
TE_RESPELL_QUERY(get_stride, GetStride)
TE_RESPELL_QUERY(select, Select)
TE_RESPELL_QUERY(rank, Rank)
TE_RESPELL_QUERY(size, Size)
TE_RESPELL_QUERY(capacity, Capacity)
TE_RESPELL_QUERY(cosize, Cosize)
TE_RESPELL_QUERY(coshape, Coshape)
#undef TE_RESPELL
#undef TE_RESPELL_QUERY
// clang-format on

template <class Pattern, size_t C0, class... Extents>
TE_INLINE constexpr auto make_frame_layout(const Extents&... extents)
{
    return camel::MakeFrameLayout<Pattern, C0>(extents...);
}

template <class Part, class Axis, size_t... LEVEL, class LayoutType>
TE_INLINE constexpr auto get_element(const LayoutType& of)
{
    return camel::GetElement<Part, Axis, LEVEL...>(of);
}

}  // namespace asc::te
// NOLINTEND(readability-identifier-naming)
