// Making masks, and the operations on them.
#pragma once

#include "sdk/ascendc/reg/tensor.h"

namespace cubelab::sdk::vector::reg {

CUBELAB_API AscendC::Reg::MaskReg TakeLanes(uint32_t& count, int32_t laneBytes)
{
    const uint32_t all = REGISTER_BYTES / laneBytes;
    const uint32_t lanes = count < all ? count : all;
    count -= lanes;
    return AscendC::Reg::MaskReg(lanes * laneBytes, laneBytes);
}

CUBELAB_API AscendC::Reg::MaskReg MaskOfPattern(AscendC::Reg::MaskPattern pattern, int32_t laneBytes)
{
    using AscendC::Reg::MaskPattern;
    const int32_t all = REGISTER_BYTES / laneBytes;
    const int32_t place = static_cast<int32_t>(pattern);
    const int32_t lanes = pattern == MaskPattern::ALLF                                ? 0
                          : pattern >= MaskPattern::H                                 ? all >> (place - 11)
                          : pattern >= MaskPattern::M3 || pattern == MaskPattern::ALL ? all
                          : pattern >= MaskPattern::VL8                               ? 1 << (place - 2)
                                                                                      : place;
    const int32_t every = pattern == MaskPattern::M3 ? 3 : pattern == MaskPattern::M4 ? 4 : 1;
    return AscendC::Reg::MaskReg((lanes < all ? lanes : all) * laneBytes, every * laneBytes);
}

}  // namespace cubelab::sdk::vector::reg

namespace AscendC::Reg {

/// Takes a register's worth of elements from `count`.
template <class T, const RegTrait& TRAIT = RegTraitNumOne>
CUBELAB_API MaskReg UpdateMask(uint32_t& count)
{
    namespace reg = cubelab::sdk::vector::reg;
    constexpr int32_t BYTES = reg::BytesOfLane(sizeof(T), TRAIT.REG_NUM);
    return reg::TakeLanes(count, BYTES);
}

template <class T, MaskPattern PATTERN = MaskPattern::ALL, const RegTrait& TRAIT = RegTraitNumOne>
CUBELAB_API MaskReg CreateMask()
{
    namespace reg = cubelab::sdk::vector::reg;
    constexpr int32_t BYTES = reg::BytesOfLane(sizeof(T), TRAIT.REG_NUM);
    return reg::MaskOfPattern(PATTERN, BYTES);
}

template <class T>
CUBELAB_API MaskReg MoveMask()
{
    static_assert(sizeof(T) == 2 || sizeof(T) == 4, "the mask is of 16-bit or 32-bit elements");
    MaskReg mask;
    cubelab::sdk::vector::reg::MaskFromVectorMask(mask, sizeof(T));
    return mask;
}

template <class = DefaultType, int16_t PART, class U>
CUBELAB_API void MaskGenWithRegTensor(MaskReg& dst, const U& src)
{
    constexpr int BITS = 8 * sizeof(typename U::ActualT);
    static_assert(BITS == 16 || BITS == 32, "the mask is of 16-bit or 32-bit elements");
    static_assert(PART >= 0 && PART < BITS, "a register has 16 masks of 16-bit elements, or 32 of 32-bit ones");
    cubelab::sdk::vector::reg::MaskFromBits(dst, src, PART);
}

// The names that start with Mask are the older ones.
// clang-format off
#define CUBELAB_MASK_CALL(Name, MaskName, head, parameters, function, ...)                                             \
    head CUBELAB_API void Name parameters { cubelab::sdk::vector::reg::function(#Name, __VA_ARGS__); }                 \
    head CUBELAB_API void MaskName parameters { cubelab::sdk::vector::reg::function(#MaskName, __VA_ARGS__); }
#define CUBELAB_MASK_LOGIC(Name, MaskName)                                                                             \
    CUBELAB_MASK_CALL(Name, MaskName, , (MaskReg& dst, const MaskReg& a, const MaskReg& b, const MaskReg& mask),       \
                      Combine, cubelab::isa::VectorOp::Name, dst, a, b, mask)
#define CUBELAB_MASK_UNARY(Name, MaskName, op, second)                                                                 \
    CUBELAB_MASK_CALL(Name, MaskName, , (MaskReg& dst, const MaskReg& src, const MaskReg& mask),                       \
                      Combine, cubelab::isa::VectorOp::op, dst, src, second, mask)
#define CUBELAB_MASK_INTERLEAVE(Name, undoes)                                                                          \
    CUBELAB_MASK_CALL(Name, Mask##Name, template <class T>,                                                            \
                      (MaskReg& dst0, MaskReg& dst1, const MaskReg& src0, const MaskReg& src1),                        \
                      InterleaveMasks, dst0, dst1, src0, src1, sizeof(T), undoes)
#define CUBELAB_MASK_RESIZE(Name, packs)                                                                               \
    CUBELAB_MASK_CALL(Name, Mask##Name, template <HighLowPart PART = HighLowPart::LOWEST>,                             \
                      (MaskReg& dst, const MaskReg& src), ResizeMask, dst, src, PART, packs)

CUBELAB_MASK_LOGIC(And, MaskAnd)
CUBELAB_MASK_LOGIC(Or, MaskOr)
CUBELAB_MASK_LOGIC(Xor, MaskXor)
CUBELAB_MASK_LOGIC(Select, MaskSel)
CUBELAB_MASK_UNARY(Not, MaskNot, Xor, mask)
CUBELAB_MASK_UNARY(Move, MaskMov, And, src)
CUBELAB_MASK_INTERLEAVE(Interleave, false)
CUBELAB_MASK_INTERLEAVE(DeInterleave, true)
CUBELAB_MASK_RESIZE(Pack, true)
CUBELAB_MASK_RESIZE(UnPack, false)
// clang-format on

CUBELAB_API void Move(MaskReg& dst, const MaskReg& src) { dst = src; }
CUBELAB_API void MaskMov(MaskReg& dst, const MaskReg& src) { dst = src; }

}  // namespace AscendC::Reg

#undef CUBELAB_MASK_CALL
#undef CUBELAB_MASK_LOGIC
#undef CUBELAB_MASK_UNARY
#undef CUBELAB_MASK_INTERLEAVE
#undef CUBELAB_MASK_RESIZE
