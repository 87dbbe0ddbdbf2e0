// Pointers whose type says which memory they point into.
#pragma once

#include "tensor_api/target.h"

namespace AscendC::Te {

namespace Location {
struct INVALID {};
struct GM {};
struct UB {};
struct L1 {};
struct L0A {};
struct L0B {};
struct L0ScaleA {};
struct L0ScaleB {};
struct L0C {};
struct BIAS {};
struct FIXBUF {};
}  // namespace Location

enum class CacheMode : uint8_t {
    CACHE_MODE_NORMAL = 0,
    CACHE_MODE_DISABLE = 4,
    CACHE_MODE_LAST,
    CACHE_MODE_PERSISTENT,
};

namespace Detail {

/// A memory's qualifier, and its position in the basic API. Unqualify serves only to deduce T.
template <class Place>
struct Memory;

#define TE_MEMORY(PLACE, QUALIFIER, WHERE)                      \
    template <>                                                 \
    struct Memory<Location::PLACE> {                            \
        static constexpr TPosition POSITION = TPosition::WHERE; \
        template <class T>                                      \
        using Qualified = QUALIFIER T;                          \
        template <class T>                                      \
        __aicore__ static T Unqualify(QUALIFIER T* pointer);    \
    }
TE_MEMORY(GM, __gm__, GM);
TE_MEMORY(UB, __ubuf__, VECCALC);
TE_MEMORY(L1, __cbuf__, A1);
TE_MEMORY(L0A, __ca__, A2);
TE_MEMORY(L0B, __cb__, B2);
TE_MEMORY(L0ScaleA, __ca__, A2);
TE_MEMORY(L0ScaleB, __cb__, B2);
TE_MEMORY(L0C, __cc__, CO1);
TE_MEMORY(BIAS, __biasbuf__, C2);
TE_MEMORY(FIXBUF, __fbuf__, C2PIPE2GM);
#undef TE_MEMORY

template <class Place, class Pointer>
using ValueIn = Std::remove_cv_t<decltype(Memory<Place>::Unqualify(Pointer{}))>;

template <class Place, class Pointer, class = void>
inline constexpr bool POINTS_INTO = false;
template <class Place, class Pointer>
inline constexpr bool POINTS_INTO<Place, Pointer, decltype(void(Memory<Place>::Unqualify(Pointer{})))> = true;

template <class Pointer, class First, class... Others>
TE_INLINE constexpr auto FirstPlaceOf()
{
    if constexpr (POINTS_INTO<First, Pointer> || sizeof...(Others) == 0) {
        return First{};
    } else {
        return FirstPlaceOf<Pointer, Others...>();
    }
}

/// A compiler may not tell __gm__ from __ubuf__. The earlier one wins then.
template <class Pointer, class... Last>
using PlaceOfPointer = decltype(FirstPlaceOf<Pointer, Location::L1, Location::L0A, Location::L0B, Location::L0C,
                                             Location::BIAS, Location::FIXBUF, Last...>());

}  // namespace Detail

template <class Place, class Pointer>
class HardwareMemPtr {
public:
    using ptrPattern = Place;
    using elementType = Std::remove_pointer_t<Pointer>;
    using valueType = Detail::ValueIn<Place, Pointer>;
    using reference = elementType&;

    TE_INLINE constexpr HardwareMemPtr() = default;
    TE_INLINE constexpr explicit HardwareMemPtr(Pointer pointer) : pointer_(pointer) {}

    TE_INLINE constexpr Pointer Get() const { return pointer_; }
    TE_INLINE constexpr Pointer get() const { return pointer_; }  // NOLINT(readability-identifier-naming): asc::te

    /// Counts elements, of which a 4-bit type has two in a byte.
    TE_INLINE constexpr HardwareMemPtr operator+(int64_t elements) const
    {
        return HardwareMemPtr(pointer_ + (Detail::BITS<valueType> == 4 ? elements / 2 : elements));
    }

    TE_INLINE constexpr reference operator[](int64_t index) const { return *(*this + index); }

    TE_INLINE constexpr reference operator*() const
    {
        static_assert(Std::is_one_of_v<Place, Location::GM, Location::UB>,
                      "scalar code reaches only GM and UB: copy the tensor there first");
        return *pointer_;
    }

private:
    Pointer pointer_ = nullptr;
};

/// From an address in bytes, or from a pointer to any type.
template <class Place, class T, class Address>
TE_INLINE auto MakeMemPtr(Address address)
{
    using Pointer = typename Detail::Memory<Place>::template Qualified<T>*;
    auto bytes = (uint64_t)address;  // NOLINT(google-readability-casting): no named cast takes both kinds
    if constexpr (Std::is_same_v<Place, Location::UB> && !Std::is_pointer_v<Address>) {
        bytes = (uint64_t)LocalTensor<uint8_t>(TPosition::VECCALC, bytes, 0).GetPhyAddr();  // NOLINT
    }
    return HardwareMemPtr<Place, Pointer>(reinterpret_cast<Pointer>(bytes));
}

template <class Place, int&... NO_MORE, class T>
TE_INLINE auto MakeMemPtr(T* pointer)
{
    using Own = Detail::PlaceOfPointer<T*, Location::GM, Location::UB>;
    return MakeMemPtr<Place, Detail::ValueIn<Own, T*>, T*>(pointer);
}

template <class Place, int&... NO_MORE, class Own, class Pointer>
TE_INLINE auto MakeMemPtr(HardwareMemPtr<Own, Pointer> pointer)
{
    return MakeMemPtr<Place>(pointer.Get());
}

/// Takes the memory from the qualifier of a pointer or an array. A kernel's own arrays are never in GM.
template <int&... NO_ARGUMENTS, class Source>
TE_INLINE auto MakeMemPtr(Source&& source)
{
    using Pointer = decltype(source + 0);
    if constexpr (!Std::is_pointer_v<Pointer>) {
        static_assert(!Std::is_integral_v<Pointer>, "for an address, write MakeMemPtr<Location::L1, half>(bytes)");
        return source;
    } else if constexpr (Std::is_array_v<Std::remove_reference_t<Source>>) {
        return HardwareMemPtr<Detail::PlaceOfPointer<Pointer, Location::UB, Location::GM>, Pointer>(source);
    } else {
        return HardwareMemPtr<Detail::PlaceOfPointer<Pointer, Location::GM, Location::UB>, Pointer>(source);
    }
}

}  // namespace AscendC::Te
