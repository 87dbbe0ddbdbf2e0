// The registers of the vector unit. One holds no value here, only its number: each operation is recorded, and runs on
// pipe V (model/isa/vector_function.h).
#pragma once

#include "sdk/lower/reg/lowerings.h"

namespace cubelab::sdk::vector::reg {

inline constexpr AscendC::Reg::CastTrait DEFAULT_CAST_TRAIT = {};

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

}  // namespace cubelab::sdk::vector::reg

namespace AscendC::Reg {

template <class T, const RegTrait& TRAIT = RegTraitNumOne>
struct RegTensor : cubelab::sdk::vector::reg::Register {
    static_assert(TRAIT.REG_NUM == 1, "cubelab does not support RegTraitNumTwo; docs/vector-api.md lists what it does");
    using ActualT = T;
    static constexpr int REG_NUM = 1;

    CUBELAB_API RegTensor() {}
    CUBELAB_API RegTensor(const RegTensor& other) : Register() { *this = other; }
    CUBELAB_API RegTensor& operator=(const RegTensor& other)
    {
        cubelab::sdk::vector::reg::Assign(*this, other);
        return *this;
    }

    CUBELAB_API operator cubelab::sdk::vector::reg::Value() const { return {this, cubelab::sdk::DTYPE_OF<T>}; }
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

/// An offset in bytes.
struct AddrReg {
    int64_t bytes = 0;
};

/// The card carries the odd bytes of an unaligned access in one of these. Here each access is whole at once.
struct UnalignReg {};
using UnalignRegForLoad = UnalignReg;
using UnalignRegForStore = UnalignReg;

}  // namespace AscendC::Reg

template <auto FUNCTION, class... Arguments>
CUBELAB_API void asc_vf_call(Arguments&&... arguments)
{
    FUNCTION(static_cast<Arguments&&>(arguments)...);
    cubelab::sdk::vector::reg::EndFunction();
}

#if CUBELAB_3510_OR_HOST
namespace AscendC {

template <auto FUNCTION, class... Arguments>
CUBELAB_API void VF_CALL(Arguments&&... arguments)
{
    asc_vf_call<FUNCTION>(static_cast<Arguments&&>(arguments)...);
}

}  // namespace AscendC
#endif
