// A Layout maps coordinates to indices. A TensorTrait gives a tensor one, in the place of its element type.
#pragma once

#include "sdk/types/position.h"
#include "sdk/types/traits.h"

namespace cubelab::sdk {

template <class T>
inline constexpr size_t LEAVES_OF = 1;
template <class... Ts>
inline constexpr size_t LEAVES_OF<AscendC::Std::tuple<Ts...>> = (LEAVES_OF<Ts> + ... + 0);

template <class T>
inline constexpr bool IS_STATIC = std::is_empty_v<T>;
template <class... Ts>
inline constexpr bool IS_STATIC<AscendC::Std::tuple<Ts...>> = (IS_STATIC<Ts> && ...);

template <class T>
constexpr auto ProductOf(const T& extent)
{
    return extent;
}

template <size_t... AXES, class... Ts>
constexpr auto ProductOfItems(const TupleItems<std::index_sequence<AXES...>, Ts...>& shape);

template <class... Ts>
constexpr auto ProductOf(const AscendC::Std::tuple<Ts...>& shape)
{
    return ProductOfItems(shape);
}

template <size_t... AXES, class... Ts>
constexpr auto ProductOfItems(const TupleItems<std::index_sequence<AXES...>, Ts...>& shape)
{
    return (ProductOf(AscendC::Std::get<AXES>(shape)) * ... * 1);
}

/// A single number for several axes counts through them, the first fastest.
template <size_t AXIS = 0, class Position, class Extents, class Steps>
constexpr auto IndexOf(const Position& position, const Extents& shape, const Steps& stride)
{
    namespace Std = AscendC::Std;
    if constexpr (!Std::is_tuple_v<Extents>) {
        return position * stride;
    } else {
        constexpr bool IS_LAST = AXIS + 1 == Std::tuple_size_v<Extents>;
        const auto& extent = Std::get<AXIS>(shape);
        const auto& step = Std::get<AXIS>(stride);
        if constexpr (Std::is_tuple_v<Position>) {
            static_assert(Std::tuple_size_v<Position> == Std::tuple_size_v<Extents>,
                          "a coordinate has as many parts as its shape");
            if constexpr (IS_LAST) {
                return IndexOf(Std::get<AXIS>(position), extent, step);
            } else {
                return IndexOf(Std::get<AXIS>(position), extent, step) + IndexOf<AXIS + 1>(position, shape, stride);
            }
        } else if constexpr (IS_LAST) {
            return IndexOf(position, extent, step);
        } else {
            return IndexOf(position % ProductOf(extent), extent, step) +
                   IndexOf<AXIS + 1>(position / ProductOf(extent), shape, stride);
        }
    }
}

/// The elements that a matrix takes up, flat or in fractals. Any other layout gives `otherwise`.
template <class Extents, class Steps>
constexpr uint64_t SpanOf(const Extents& shape, const Steps& stride, uint64_t otherwise)
{
    using AscendC::Std::get;
    if constexpr (LEAVES_OF<Extents> == 2) {
        return AscendC::Std::max(get<0>(shape) * get<0>(stride), get<1>(shape) * get<1>(stride));
    } else if constexpr (LEAVES_OF<Extents> == 4) {
        if constexpr (AscendC::Std::tuple_size_v<Extents> == 2) {
            return AscendC::Std::max(get<1>(get<0>(shape)) * get<1>(get<0>(stride)),
                                     get<1>(get<1>(shape)) * get<1>(get<1>(stride)));
        }
    }
    return otherwise;
}

}  // namespace cubelab::sdk

namespace AscendC {

template <class Position, class Extents, class Steps>
constexpr auto Crd2Idx(const Position& position, const Extents& shape, const Steps& stride)
{
    return cubelab::sdk::IndexOf(position, shape, stride);
}

template <class Extents, class Steps>
struct Layout {
    static_assert(Std::is_tuple_v<Extents> && Std::is_tuple_v<Steps>, "a layout is a Shape and a Stride");

    /// 0 unless every extent and stride is an Int.
    static constexpr size_t size = cubelab::sdk::IS_STATIC<Extents> && cubelab::sdk::IS_STATIC<Steps>
                                       ? cubelab::sdk::SpanOf(Extents(), Steps(), 0)
                                       : 0;

    constexpr Layout(const Extents& shape = {}, const Steps& stride = {}) : shape_(shape), stride_(stride) {}

    constexpr uint32_t GetSize() const { return cubelab::sdk::SpanOf(shape_, stride_, UINT32_MAX); }
    constexpr const Layout& layout() const { return *this; }

    /// The whole, or a tuple of these axes.
    template <size_t... AXES>
    constexpr decltype(auto) GetShape() const
    {
        return Pick<AXES...>(shape_);
    }

    template <size_t... AXES>
    constexpr decltype(auto) GetStride() const
    {
        return Pick<AXES...>(stride_);
    }

    template <class Position>
    constexpr auto operator()(const Position& position) const
    {
        return cubelab::sdk::IndexOf(position, shape_, stride_);
    }

private:
    template <size_t... AXES, class Whole>
    static constexpr decltype(auto) Pick(const Whole& whole)
    {
        if constexpr (sizeof...(AXES) == 0) {
            return whole;
        } else {
            return Std::make_tuple(Std::get<AXES>(whole)...);
        }
    }

    Extents shape_;
    Steps stride_;
};

template <class Extents, class Steps>
constexpr Layout<Extents, Steps> MakeLayout(const Extents& shape, const Steps& stride)
{
    return {shape, stride};
}

template <class Position, class Extents, class Steps>
constexpr auto Crd2Idx(const Position& position, const Layout<Extents, Steps>& layout)
{
    return layout(position);
}

template <class T>
inline constexpr bool is_layout_v = false;
template <class Extents, class Steps>
inline constexpr bool is_layout_v<Layout<Extents, Steps>> = true;
template <class T>
struct is_layout : Std::bool_constant<is_layout_v<T>> {};

template <class T, TPosition POSITION = TPosition::GM, class LayoutType = Layout<Shape<>, Stride<>>>
struct TensorTrait {
    using LiteType = T;
    using LiteLayoutType = LayoutType;
    static constexpr TPosition tPos = POSITION;

    constexpr TensorTrait(const LayoutType& layout = {}) : layout_(layout) {}

    constexpr LayoutType& GetLayout() { return layout_; }
    constexpr const LayoutType& GetLayout() const { return layout_; }
    constexpr void SetLayout(const LayoutType& layout) { layout_ = layout; }
    constexpr decltype(auto) GetShape() const { return layout_.GetShape(); }
    constexpr decltype(auto) GetStride() const { return layout_.GetStride(); }

private:
    LayoutType layout_;
};

template <class T, TPosition POSITION, class LayoutType>
constexpr TensorTrait<T, POSITION, LayoutType> MakeTensorTrait(const LayoutType& layout)
{
    return layout;
}

template <class T>
inline constexpr bool is_tensorTrait_v = false;
template <class T, TPosition POSITION, class LayoutType>
inline constexpr bool is_tensorTrait_v<TensorTrait<T, POSITION, LayoutType>> = true;
template <class T>
struct is_tensorTrait : Std::bool_constant<is_tensorTrait_v<T>> {};

}  // namespace AscendC

namespace cubelab::sdk {

template <class T, AscendC::TPosition POSITION, class LayoutType>
struct Primitive<AscendC::TensorTrait<T, POSITION, LayoutType>> {
    using Type = T;
};

/// The base of a tensor. It is empty unless the tensor is of a TensorTrait.
template <class T, bool = AscendC::is_tensorTrait_v<T>>
class TraitHolder {};

template <class Trait>
class TraitHolder<Trait, true> {
public:
    Trait& GetTensorTrait() { return trait_; }
    const Trait& GetTensorTrait() const { return trait_; }
    void SetTensorTrait(const Trait& trait) { trait_ = trait; }
    decltype(auto) GetLayout() const { return trait_.GetLayout(); }
    decltype(auto) GetShape() const { return trait_.GetShape(); }
    decltype(auto) GetStride() const { return trait_.GetStride(); }

private:
    Trait trait_;
};

}  // namespace cubelab::sdk
