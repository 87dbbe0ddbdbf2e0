// A tensor is a pointer and a layout. It owns nothing, and copying one is free.
#pragma once

#include "tensor_api/layout/slice.h"
#include "tensor_api/memory/pointer.h"

namespace AscendC::Te {

template <class Iterator>
struct ViewEngine {
    using iterator = Iterator;
    using reference = typename Iterator::reference;
    using elementType = typename Iterator::elementType;
    using valueType = typename Iterator::valueType;

    TE_INLINE constexpr ViewEngine(Iterator begin = {}) : begin_(begin) {}

    TE_INLINE constexpr const Iterator& Begin() const { return begin_; }
    TE_INLINE constexpr Iterator& Begin() { return begin_; }
    TE_INLINE constexpr uint8_t GetCacheMode() const { return static_cast<uint8_t>(cacheMode_); }
    TE_INLINE constexpr void SetCacheMode(CacheMode mode) { cacheMode_ = mode; }

private:
    Iterator begin_;
    CacheMode cacheMode_ = CacheMode::CACHE_MODE_NORMAL;
};

template <class EngineType, class LayoutType>
struct TensorAttribute {};

template <class Attribute>
struct BaseTensor;

namespace Detail {

template <class EngineType, class LayoutType>
using TensorOf = Std::conditional_t<Std::is_same_v<typename EngineType::iterator::ptrPattern, Location::GM>,
                                    GlobalTensor<TensorAttribute<EngineType, LayoutType>>,
                                    LocalTensor<TensorAttribute<EngineType, LayoutType>>>;

}  // namespace Detail

template <class EngineType, class LayoutType>
struct BaseTensor<TensorAttribute<EngineType, LayoutType>> {
    using iterator = typename EngineType::iterator;
    using valueType = typename EngineType::valueType;
    using elementType = typename EngineType::elementType;
    using reference = typename EngineType::reference;
    using engineType = EngineType;
    using layoutType = LayoutType;

    static constexpr int rank = LayoutType::rank;

    TE_INLINE constexpr BaseTensor() = default;
    TE_INLINE constexpr BaseTensor(const EngineType& engine, const LayoutType& layout)
        : engine_(engine), layout_(layout)
    {
    }

    TE_INLINE constexpr const BaseTensor& Tensor() const { return *this; }
    TE_INLINE constexpr const EngineType& Engine() const { return engine_; }
    TE_INLINE constexpr EngineType& Engine() { return engine_; }
    TE_INLINE constexpr const LayoutType& Layout() const { return layout_; }
    TE_INLINE constexpr const iterator& Data() const { return engine_.Begin(); }
    TE_INLINE constexpr iterator& Data() { return engine_.Begin(); }
    TE_INLINE constexpr decltype(auto) Shape() const { return layout_.Shape(); }
    TE_INLINE constexpr decltype(auto) Stride() const { return layout_.Stride(); }
    TE_INLINE constexpr auto Size() const { return layout_.Size(); }
    TE_INLINE constexpr auto Capacity() const { return layout_.Capacity(); }

    template <class CoordType>
    TE_INLINE constexpr reference operator[](const CoordType& coord) const
    {
        return Data()[layout_(coord)];
    }

    /// All that lies after a coordinate.
    template <class First, class... Rest>
    TE_INLINE auto operator()(const First& first, const Rest&... rest) const
    {
        if constexpr (sizeof...(Rest) == 0) {
            return Slice(first, Detail::ToTheEnd{});
        } else {
            return Slice(MakeCoord(first, rest...), Detail::ToTheEnd{});
        }
    }

    /// The part at `coord`, cut off at this tensor's end. It keeps this tensor's strides.
    template <class CoordType, class Wanted>
    TE_INLINE auto Slice(const CoordType& coord, const Wanted& wanted) const
    {
        constexpr bool SUPPORTED = !Detail::ON_2201 || !Std::is_same_v<typename iterator::ptrPattern, Location::L0A> ||
                                   Detail::DEPTH<CoordType> > 1;
        static_assert(SUPPORTED,
                      "dav-2201 cannot slice a matrix in L0A: slice it in L1, and load each part as its own tensor");
        ascendc_assert(Detail::CanStartAt(Shape(), Stride(), coord),
                       "Slice starts inside a fractal: make the tile a multiple of C0 along the matrix's inner axis");
        EngineType engine = engine_;
        engine.Begin() = Data() + layout_(coord);
        auto part = MakeSliceLayout(coord, layout_, wanted);
        return Detail::TensorOf<EngineType, decltype(part)>(engine, part);
    }

    // NOLINTBEGIN(readability-identifier-naming): the spelling of asc::te
    using value_type = valueType;
    using element_type = elementType;
    using engine_type = EngineType;
    using layout_type = LayoutType;
    TE_INLINE constexpr const EngineType& engine() const { return engine_; }
    TE_INLINE constexpr const LayoutType& layout() const { return layout_; }
    TE_INLINE constexpr const iterator& data() const { return Data(); }
    TE_INLINE constexpr decltype(auto) shape() const { return Shape(); }
    TE_INLINE constexpr decltype(auto) stride() const { return Stride(); }
    TE_INLINE constexpr auto size() const { return Size(); }
    TE_INLINE constexpr auto capacity() const { return Capacity(); }

    template <class CoordType, class Wanted>
    TE_INLINE auto slice(const CoordType& coord, const Wanted& wanted) const
    {
        return Slice(coord, wanted);
    }
    // NOLINTEND(readability-identifier-naming)

private:
    EngineType engine_;
    LayoutType layout_;
};

}  // namespace AscendC::Te

namespace AscendC {

template <class EngineType, class LayoutType>
class GlobalTensor<Te::TensorAttribute<EngineType, LayoutType>>
    : public Te::BaseTensor<Te::TensorAttribute<EngineType, LayoutType>> {
public:
    using Te::BaseTensor<Te::TensorAttribute<EngineType, LayoutType>>::BaseTensor;

    /// Slices made afterwards inherit the hint.
    TE_INLINE constexpr void SetL2CacheHint(Te::CacheMode mode) { this->Engine().SetCacheMode(mode); }

    template <class Mode>
    TE_INLINE constexpr void set_l2_cache_hint(Mode mode)  // NOLINT(readability-identifier-naming): asc::te
    {
        SetL2CacheHint(static_cast<Te::CacheMode>(mode));
    }
};

template <class EngineType, class LayoutType>
class LocalTensor<Te::TensorAttribute<EngineType, LayoutType>>
    : public Te::BaseTensor<Te::TensorAttribute<EngineType, LayoutType>> {
public:
    using Te::BaseTensor<Te::TensorAttribute<EngineType, LayoutType>>::BaseTensor;
};

}  // namespace AscendC

namespace AscendC::Te {

template <class T, class = void>
inline constexpr bool IsAttrTensorV = false;
template <class T>
inline constexpr bool IsAttrTensorV<T, decltype(void(sizeof(typename T::engineType)))> = true;

template <class Tensor>
using GetMemLocation = typename Std::remove_cvref_t<Tensor>::iterator::ptrPattern;

/// After the pointer comes a layout, or what MakeLayout takes.
template <class Place, class Pointer, class First, class... Rest>
TE_INLINE constexpr auto MakeTensor(const HardwareMemPtr<Place, Pointer>& pointer, const First& first,
                                    const Rest&... rest)
{
    if constexpr (IsLayoutV<First>) {
        return Detail::TensorOf<ViewEngine<HardwareMemPtr<Place, Pointer>>, First>(pointer, first);
    } else {
        return MakeTensor(pointer, MakeLayout(first, rest...));
    }
}

template <class Attribute, class CoordType, class Wanted>
TE_INLINE auto Slice(const BaseTensor<Attribute>& tensor, const CoordType& coord, const Wanted& wanted)
{
    return tensor.Slice(coord, wanted);
}

template <size_t... MODES, class EngineType, class LayoutType, class... Marks>
TE_INLINE constexpr auto Squeeze(const BaseTensor<TensorAttribute<EngineType, LayoutType>>& tensor,
                                 const Marks&... marks)
{
    auto layout = Squeeze<MODES...>(tensor.Layout(), marks...);
    return Detail::TensorOf<EngineType, decltype(layout)>(tensor.Engine(), layout);
}

}  // namespace AscendC::Te
