// Masks, and the operations that move elements between the lanes of registers.
#pragma once

#include "sdk/ascendc/reg/tensor.h"

namespace cubelab::sdk::vector::reg {

CUBELAB_API const Register& InRegister(const char* api, const Predicate& mask)
{
    GiveRegister(api, mask);
    return mask;
}

}  // namespace cubelab::sdk::vector::reg

namespace AscendC::Reg {

/// Takes a register's worth of elements from `count`.
template <class T, const RegTrait& TRAIT = RegTraitNumOne>
CUBELAB_API MaskReg UpdateMask(uint32_t& count)
{
    static_assert(TRAIT.REG_NUM == 1, "cubelab does not support RegTraitNumTwo; docs/vector-api.md lists what it does");
    const uint32_t lanes = Std::min(count, VECTOR_REG_WIDTH / sizeof(T));
    count -= lanes;
    return MaskReg(lanes * sizeof(T), sizeof(T));
}

template <class T, MaskPattern PATTERN = MaskPattern::ALL, const RegTrait& TRAIT = RegTraitNumOne>
CUBELAB_API MaskReg CreateMask()
{
    static_assert(TRAIT.REG_NUM == 1, "cubelab does not support RegTraitNumTwo; docs/vector-api.md lists what it does");
    constexpr int32_t ALL = VECTOR_REG_WIDTH / sizeof(T);
    constexpr int32_t LANES[] = {ALL, 1, 2, 3, 4, 8, 16, 32, 64, 128, ALL, ALL, ALL / 2, ALL / 4, 0, 0};
    constexpr int32_t REACH = Std::min(LANES[static_cast<int>(PATTERN)], ALL) * sizeof(T);
    return MaskReg(REACH, sizeof(T) * (PATTERN == MaskPattern::M3 ? 3 : PATTERN == MaskPattern::M4 ? 4 : 1));
}

// clang-format off
#define CUBELAB_MASK_LOGIC(Name, op)                                                                                   \
    CUBELAB_API void Name(MaskReg& dst, const MaskReg& a, const MaskReg& b, const MaskReg& mask)                       \
    {                                                                                                                  \
        cubelab::sdk::vector::reg::Combine(#Name, cubelab::isa::VectorOp::op, dst, a, b, mask);                        \
    }
CUBELAB_MASK_LOGIC(And, And)
CUBELAB_MASK_LOGIC(Or, Or)
CUBELAB_MASK_LOGIC(Xor, Xor)
CUBELAB_MASK_LOGIC(Select, Select)
CUBELAB_MASK_LOGIC(MaskAnd, And)
CUBELAB_MASK_LOGIC(MaskOr, Or)
CUBELAB_MASK_LOGIC(MaskXor, Xor)
CUBELAB_MASK_LOGIC(MaskSel, Select)
#undef CUBELAB_MASK_LOGIC

CUBELAB_API void Not(MaskReg& dst, const MaskReg& src, const MaskReg& mask) { Xor(dst, src, mask, mask); }
CUBELAB_API void MaskNot(MaskReg& dst, const MaskReg& src, const MaskReg& mask) { Not(dst, src, mask); }
CUBELAB_API void Move(MaskReg& dst, const MaskReg& src, const MaskReg& mask) { And(dst, src, src, mask); }
CUBELAB_API void Move(MaskReg& dst, const MaskReg& src) { dst = src; }

#define CUBELAB_INTERLEAVE(Name, MaskName, undoes)                                                                     \
    template <class = DefaultType, class T>                                                                            \
    CUBELAB_API void Name(RegTensor<T>& dst0, RegTensor<T>& dst1, const RegTensor<T>& src0, const RegTensor<T>& src1)  \
    {                                                                                                                  \
        cubelab::sdk::vector::reg::Interleave(#Name, {dst0, dst1}, {src0, src1}, sizeof(T), undoes);                   \
    }                                                                                                                  \
    template <class T>                                                                                                 \
    CUBELAB_API void Name(MaskReg& dst0, MaskReg& dst1, const MaskReg& src0, const MaskReg& src1)                      \
    {                                                                                                                  \
        namespace reg = cubelab::sdk::vector::reg;                                                                     \
        reg::Interleave(#Name, {dst0, dst1}, {reg::InRegister(#Name, src0), reg::InRegister(#Name, src1)},             \
                        sizeof(T), undoes);                                                                            \
        reg::Forget(dst0);                                                                                             \
        reg::Forget(dst1);                                                                                             \
    }                                                                                                                  \
    template <class T>                                                                                                 \
    CUBELAB_API void MaskName(MaskReg& dst0, MaskReg& dst1, const MaskReg& src0, const MaskReg& src1)                  \
    {                                                                                                                  \
        Name<T>(dst0, dst1, src0, src1);                                                                               \
    }
CUBELAB_INTERLEAVE(Interleave, MaskInterleave, false)
CUBELAB_INTERLEAVE(DeInterleave, MaskDeInterleave, true)
#undef CUBELAB_INTERLEAVE
// clang-format on

/// Keeps the even bits.
template <HighLowPart PART = HighLowPart::LOWEST>
CUBELAB_API void Pack(MaskReg& dst, const MaskReg& src)
{
    namespace reg = cubelab::sdk::vector::reg;
    if (PART == HighLowPart::LOWEST && src.period != 0) {
        dst = MaskReg((src.reach + 1) / 2, src.period % 2 == 0 ? src.period / 2 : src.period);
        return;
    }
    reg::Resize("Pack", {&dst, cubelab::DType::Uint8}, {&reg::InRegister("Pack", src), cubelab::DType::Uint16}, PART);
    reg::Forget(dst, (src.reach + 1 + static_cast<int32_t>(PART) * VECTOR_REG_WIDTH) / 2);
}

template <HighLowPart PART = HighLowPart::LOWEST>
CUBELAB_API void UnPack(MaskReg& dst, const MaskReg& src)
{
    namespace reg = cubelab::sdk::vector::reg;
    constexpr int32_t HALF = VECTOR_REG_WIDTH / 2;
    constexpr int32_t SKIPPED = static_cast<int32_t>(PART) * HALF;
    const int32_t reach = 2 * Std::max(Std::min(src.reach - SKIPPED, HALF), 0);
    if (src.period != 0 && SKIPPED % src.period == 0) {
        dst = MaskReg(reach, 2 * src.period);
        return;
    }
    reg::Resize("UnPack", {&dst, cubelab::DType::Uint16}, {&reg::InRegister("UnPack", src), cubelab::DType::Uint8},
                PART);
    reg::Forget(dst, reach);
}

template <HighLowPart PART = HighLowPart::LOWEST>
CUBELAB_API void MaskPack(MaskReg& dst, const MaskReg& src)
{
    Pack<PART>(dst, src);
}

template <HighLowPart PART = HighLowPart::LOWEST>
CUBELAB_API void MaskUnPack(MaskReg& dst, const MaskReg& src)
{
    UnPack<PART>(dst, src);
}

/// Keeps the low half of each element.
template <class = DefaultType, class = DefaultType, HighLowPart PART = HighLowPart::LOWEST, class T, class U>
CUBELAB_API void Pack(RegTensor<T>& dst, const RegTensor<U>& src)
{
    static_assert(2 * sizeof(T) == sizeof(U), "Pack halves the width of the elements");
    cubelab::sdk::vector::reg::Resize("Pack", dst, src, PART);
}

template <class = DefaultType, class = DefaultType, HighLowPart PART = HighLowPart::LOWEST, class T, class U>
CUBELAB_API void UnPack(RegTensor<T>& dst, const RegTensor<U>& src)
{
    static_assert(sizeof(T) == 2 * sizeof(U) && std::is_integral_v<T> && std::is_integral_v<U>,
                  "UnPack doubles the width of integers");
    cubelab::sdk::vector::reg::Resize("UnPack", dst, src, PART);
}

template <class = DefaultType, class T>
CUBELAB_API void Select(RegTensor<T>& dst, const RegTensor<T>& a, const RegTensor<T>& b, const MaskReg& mask)
{
    cubelab::sdk::vector::reg::Select("Select", dst, a, b, sizeof(T), mask);
}

template <class = DefaultType, HighLowPart PART = HighLowPart::LOWEST, MaskMergeMode MODE = MaskMergeMode::ZEROING,
          class T>
CUBELAB_API void Duplicate(RegTensor<T>& dst, const RegTensor<T>& src, const MaskReg& mask)
{
    static_assert(PART == HighLowPart::LOWEST, "Duplicate spreads only the lowest element");
    cubelab::sdk::vector::reg::DuplicateFirst("Duplicate", dst, src, sizeof(T), mask, MODE == MaskMergeMode::MERGING);
}

}  // namespace AscendC::Reg
