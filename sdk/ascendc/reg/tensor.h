// The registers of the vector unit. One holds no value here, only its number: each operation is recorded, and runs on
// pipe V (model/isa/vector_function.h).
#pragma once

#include "sdk/lower/reg/lowerings.h"

namespace cubelab::sdk::vector::reg {

template <class Mode>
constexpr bool Merges(const Mode* mode)
{
    return Merges(mode->mrgMode);
}

constexpr bool KeepsSubnormals(AscendC::Reg::MaskMergeMode /*mode*/) { return false; }

template <class Mode>
constexpr bool KeepsSubnormals(const Mode* mode)
{
    return vector::KeepsSubnormals(mode->algo);
}

constexpr bool KeepsSubnormals(const AscendC::Reg::SqrtSpecificMode* mode)
{
    return mode->precisionMode || vector::KeepsSubnormals(mode->algo);
}

/// One register, as the vendor's compiler knows it.
template <class T>
struct RawRegister : Register {
    CUBELAB_API RawRegister() {}
    CUBELAB_API RawRegister(const RawRegister& other) : Register() { Assign(*this, other); }
    CUBELAB_API RawRegister& operator=(const RawRegister& other)
    {
        Assign(*this, other);
        return *this;
    }
};

template <class T, class = void>
inline constexpr bool IS_COMPLEX = false;
template <class T>
inline constexpr bool IS_COMPLEX<T, std::void_t<decltype(T::imag)>> = true;

/// The bytes of an element in each register that it uses. Only one of 64 bits uses a second.
constexpr int32_t BytesOfLane(size_t bytes, int registers) { return bytes == 8 ? 8 / registers : bytes; }

}  // namespace cubelab::sdk::vector::reg

namespace AscendC::Reg {

template <class Element>
struct TypeGet {
    using T = cubelab::sdk::vector::reg::RawRegister<Element>;
};
template <>
struct TypeGet<bool> : TypeGet<int8_t> {};
template <>
struct TypeGet<double> : TypeGet<uint64_t> {};

/// Programs cast one of these, or its `reg[1]`, to a RegTensor of another type.
template <class T, const RegTrait& TRAIT = RegTraitNumOne>
struct RegTensor {
    static_assert(
        !cubelab::sdk::vector::reg::IS_COMPLEX<T>,
        "cubelab does not support complex32 or complex64 in registers; docs/register-api.md lists what it does");
    using ActualT = T;
    using RegType = typename TypeGet<T>::T;
    static constexpr RegTrait trait = TRAIT;
    static constexpr int REG_NUM = TRAIT.REG_NUM;

    RegType reg[REG_NUM];

    CUBELAB_API RegTensor() {}
    CUBELAB_API RegTensor(const RegTensor& other) { *this = other; }
    // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): the linter does not parse the body of an unused template
    CUBELAB_API RegTensor& operator=(const RegTensor& other)
    {
        if (this == &other) {
            return *this;
        }
        for (int word = 0; word < REG_NUM; ++word) {
            reg[word] = other.reg[word];
        }
        return *this;
    }

    CUBELAB_API operator RegType&() { return reg[0]; }
    CUBELAB_API operator cubelab::sdk::vector::reg::Value() const
    {
        return {reg, cubelab::sdk::DTYPE_OF<T>, 0, REG_NUM == 2 && sizeof(T) == 8 ? reg + 1 : nullptr};
    }

    /// Prints nothing on the card either.
    CUBELAB_API void Print() const {}
};

struct MaskReg : cubelab::sdk::vector::reg::Predicate {
    CUBELAB_API MaskReg() {}
    CUBELAB_API MaskReg(int32_t bits, int32_t every) : Predicate{{}, bits, every} {}
    CUBELAB_API MaskReg(const MaskReg& other) : MaskReg() { *this = other; }
    CUBELAB_API MaskReg& operator=(const MaskReg& other)
    {
        reach = other.reach;
        period = other.period;
        if (period == 0) {
            cubelab::sdk::vector::reg::Assign(*this, other);
        }
        return *this;
    }
};

/// An offset in bytes, and what its innermost loop adds to it.
struct AddrReg {
    int64_t bytes = 0;
    int64_t strideBytes = 0;
};

struct UnalignReg : cubelab::sdk::vector::reg::OddBytes {
    CUBELAB_API UnalignReg() {}
    CUBELAB_API UnalignReg(const UnalignReg& other) : OddBytes(other) { *this = other; }
    /// Either of the two may finish a store, and so neither has to.
    CUBELAB_API UnalignReg& operator=(const UnalignReg& other)
    {
        nextLoad = other.nextLoad;
        nextPointer = other.nextPointer;
        storeApi = other.storeApi = nullptr;
        return *this;
    }
    CUBELAB_API ~UnalignReg()
    {
        if (storeApi != nullptr) {
            cubelab::sdk::vector::reg::ReportUnstored(*this);
        }
    }
};
using UnalignRegForLoad = UnalignReg;
using UnalignRegForStore = UnalignReg;

}  // namespace AscendC::Reg

namespace cubelab::sdk {

/// Lasts as long as a vector function. Its scalar code is work of pipe V too.
class VectorScope {
public:
    CUBELAB_API VectorScope() : wasInside_(vector::reg::SetInFunction(true)) {}
    VectorScope(const VectorScope&) = delete;
    VectorScope& operator=(const VectorScope&) = delete;
    CUBELAB_API ~VectorScope() { vector::reg::SetInFunction(wasInside_); }

private:
    bool wasInside_;
};

}  // namespace cubelab::sdk

template <auto FUNCTION, class... Arguments>
CUBELAB_API void asc_vf_call(Arguments&&... arguments)
{
    {
        const cubelab::sdk::VectorScope scope;
        FUNCTION(static_cast<Arguments&&>(arguments)...);
    }
    cubelab::sdk::vector::reg::EndFunction();
}

namespace AscendC {

#if CUBELAB_3510_OR_HOST
template <auto FUNCTION, class... Arguments>
CUBELAB_API void VF_CALL(Arguments&&... arguments)
{
    asc_vf_call<FUNCTION>(static_cast<Arguments&&>(arguments)...);
}
#endif

template <SpecialPurposeReg>
CUBELAB_API int64_t GetSpr()
{
    return cubelab::sdk::vector::reg::SqueezedBytes();
}

template <SpecialPurposeReg>
CUBELAB_API void ClearSpr()
{
    cubelab::sdk::vector::reg::ClearSqueezedBytes();
}

namespace Reg {
using AscendC::ClearSpr;
using AscendC::GetSpr;
}  // namespace Reg

}  // namespace AscendC
