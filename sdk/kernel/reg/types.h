// The registers of the vector unit, and the enumerations of the register API. A register here holds no value, only its
// number: each operation is recorded, and runs on pipe V (model/isa/vector_function.h).
#pragma once

#include "sdk/kernel/vector/operands.h"

namespace AscendC {
namespace Reg {

enum class RegLayout { UNKNOWN = -1, ZERO, ONE, TWO, THREE };
enum class SatMode { UNKNOWN = -1, NO_SAT, SAT };
enum class MaskMergeMode { UNKNOWN, MERGING, ZEROING };
enum class IndexOrder { INCREASE_ORDER, DECREASE_ORDER };
enum class HighLowPart { LOWEST, HIGHEST };
enum class PostLiteral { POST_MODE_NORMAL, POST_MODE_UPDATE };
enum class DataCopyMode { DATA_BLOCK_COPY };
enum class MemType { VEC_STORE, VEC_LOAD, SCALAR_STORE, SCALAR_LOAD, VEC_ALL, SCALAR_ALL };
enum class PairReduce { SUM };
enum class MaskPattern { ALL, VL1, VL2, VL3, VL4, VL8, VL16, VL32, VL64, VL128, M3, M4, H, Q, ALLF = 15 };
enum class MaskDist { DIST_NORM, DIST_US, DIST_DS, DIST_PACK = DIST_US };
using AscendC::ReduceType;

// clang-format off
enum class LoadDist {
    DIST_NORM, DIST_BRC_B8, DIST_BRC_B16, DIST_BRC_B32, DIST_US_B8 = 6, DIST_US_B16, DIST_DS_B8, DIST_DS_B16,
    DIST_DINTLV_B8 = 11, DIST_DINTLV_B16, DIST_UNPACK_B8, DIST_UNPACK_B16, DIST_BLK, DIST_E2B_B16, DIST_E2B_B32,
    DIST_UNPACK_B32, DIST_DINTLV_B32, DIST_UNPACK4_B8,
};
enum class StoreDist {
    DIST_NORM_B8, DIST_NORM_B16, DIST_NORM_B32, DIST_FIRST_ELEMENT_B8, DIST_FIRST_ELEMENT_B16, DIST_FIRST_ELEMENT_B32,
    DIST_PACK_B16, DIST_PACK_B32, DIST_INTLV_B8, DIST_INTLV_B16, DIST_PACK_B64, DIST_INTLV_B32, DIST_PACK4_B32,
    DIST_NORM = 16,
};
// clang-format on

struct DefaultType {};

struct CastTrait {
    RegLayout layoutMode = RegLayout::UNKNOWN;
    SatMode satMode = SatMode::UNKNOWN;
    MaskMergeMode mrgMode = MaskMergeMode::UNKNOWN;
    RoundMode roundMode = RoundMode::UNKNOWN;
};

#define CUBELAB_SPECIFIC_MODE(Name, ...)                \
    struct Name##SpecificMode {                         \
        MaskMergeMode mrgMode = MaskMergeMode::ZEROING; \
        __VA_ARGS__                                     \
        Name##Algo algo = Name##Algo::INTRINSIC;        \
    }
CUBELAB_SPECIFIC_MODE(Exp, );
CUBELAB_SPECIFIC_MODE(Ln, );
CUBELAB_SPECIFIC_MODE(Log, );
CUBELAB_SPECIFIC_MODE(Log2, );
CUBELAB_SPECIFIC_MODE(Log10, );
CUBELAB_SPECIFIC_MODE(Div, bool precisionMode = false;);
CUBELAB_SPECIFIC_MODE(Sqrt, bool precisionMode = false;);
#undef CUBELAB_SPECIFIC_MODE

struct RegTrait {
    int REG_NUM = 1;
};
inline constexpr RegTrait RegTraitNumOne = {1};
inline constexpr RegTrait RegTraitNumTwo = {2};

}  // namespace Reg
#if CUBELAB_3510
namespace MicroAPI = Reg;
#endif
}  // namespace AscendC

namespace cubelab::sdk::vector::reg {

inline constexpr AscendC::Reg::CastTrait DEFAULT_CAST_TRAIT = {};

struct Register;
CUBELAB_LOWERING void Assign(Register& to, const Register& from);
CUBELAB_LOWERING void EndFunction();

struct Register {
    static constexpr int32_t UNNUMBERED = -1;

    mutable int32_t number = UNNUMBERED;
};

/// What is known of a mask without its value: no bit from `reach` on is set. A mask with a `period` is known wholly,
/// and needs no register: it has that reach, and each bit at a multiple of the period.
struct Predicate : Register {
    int32_t reach = REGISTER_BYTES;
    int32_t period = 0;
};

/// A register as elements of some type, or else a scalar.
struct Value {
    const Register* source;
    DType type;
    uint64_t scalar = 0;
};

constexpr bool Merges(AscendC::Reg::MaskMergeMode mode) { return mode == AscendC::Reg::MaskMergeMode::MERGING; }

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
