// The compiler's own register types, and those of its intrinsics that kernels mix with the register API.
#pragma once

#include "sdk/ascendc/reg/access.h"
#include "sdk/ascendc/reg/mask.h"

namespace cubelab::sdk::vector::reg {

enum class RawRounding { R, A, F, C, Z, O, H };

}  // namespace cubelab::sdk::vector::reg

namespace AscendC::Reg {

template <RoundMode MODE>
constexpr cubelab::sdk::vector::reg::RawRounding GetRound()
{
    using Raw = cubelab::sdk::vector::reg::RawRounding;
    switch (MODE) {
        case RoundMode::CAST_RINT: return Raw::R;
        case RoundMode::CAST_ROUND: return Raw::A;
        case RoundMode::CAST_FLOOR: return Raw::F;
        case RoundMode::CAST_CEIL: return Raw::C;
        case RoundMode::CAST_TRUNC: return Raw::Z;
        case RoundMode::CAST_ODD: return Raw::O;
        default: return Raw::H;
    }
}

}  // namespace AscendC::Reg

// A program for dav-2201 may have these names for itself, in its host code too.
#if CUBELAB_3510

using vector_bool = AscendC::Reg::MaskReg;
using vector_align = AscendC::Reg::UnalignReg;
using vector_address = AscendC::Reg::AddrReg;

// clang-format off
#define CUBELAB_RAW(name, T) using vector_##name = cubelab::sdk::vector::reg::RawRegister<T>;
CUBELAB_RAW(s8, int8_t) CUBELAB_RAW(s16, int16_t) CUBELAB_RAW(s32, int32_t) CUBELAB_RAW(s64, int64_t)
CUBELAB_RAW(u8, uint8_t) CUBELAB_RAW(u16, uint16_t) CUBELAB_RAW(u32, uint32_t) CUBELAB_RAW(u64, uint64_t)
CUBELAB_RAW(f16, half) CUBELAB_RAW(bf16, bfloat16_t) CUBELAB_RAW(f32, float) CUBELAB_RAW(hif8, hifloat8_t)
CUBELAB_RAW(f8e4m3, fp8_e4m3fn_t) CUBELAB_RAW(f8e5m2, fp8_e5m2_t) CUBELAB_RAW(f8e8m0, fp8_e8m0_t)
CUBELAB_RAW(f4e2m1x2, fp4x2_e2m1_t) CUBELAB_RAW(f4e1m2x2, fp4x2_e1m2_t) CUBELAB_RAW(s4x2, int4x2_t)
#undef CUBELAB_RAW

#define CUBELAB_RAW(name) inline constexpr auto PAT_##name = AscendC::Reg::MaskPattern::name;
CUBELAB_RAW(ALL) CUBELAB_RAW(VL1) CUBELAB_RAW(VL2) CUBELAB_RAW(VL3) CUBELAB_RAW(VL4) CUBELAB_RAW(VL8) CUBELAB_RAW(VL16)
CUBELAB_RAW(VL32) CUBELAB_RAW(VL64) CUBELAB_RAW(VL128) CUBELAB_RAW(M3) CUBELAB_RAW(M4) CUBELAB_RAW(H) CUBELAB_RAW(Q)
CUBELAB_RAW(ALLF)
#undef CUBELAB_RAW

inline constexpr auto POST_UPDATE = AscendC::Reg::PostLiteral::POST_MODE_UPDATE;

#define CUBELAB_RAW(bits)                                                                                              \
    CUBELAB_API vector_bool plt_b##bits(uint32_t& count, AscendC::Reg::PostLiteral /*updates*/)                        \
    {                                                                                                                  \
        return cubelab::sdk::vector::reg::TakeLanes(count, (bits) / 8);                                                \
    }                                                                                                                  \
    CUBELAB_API vector_bool pset_b##bits(AscendC::Reg::MaskPattern pattern)                                            \
    {                                                                                                                  \
        return cubelab::sdk::vector::reg::MaskOfPattern(pattern, (bits) / 8);                                          \
    }                                                                                                                  \
    CUBELAB_API vector_bool pge_b##bits(AscendC::Reg::MaskPattern pattern) { return pset_b##bits(pattern); }
CUBELAB_RAW(8) CUBELAB_RAW(16) CUBELAB_RAW(32)
#undef CUBELAB_RAW

enum CubelabMemoryBarrier {
    VV_ALL, VST_VLD, VLD_VST, VST_VST, VS_ALL, VST_LD, VLD_ST, VST_ST, SV_ALL, ST_VLD, LD_VST, ST_VST,
};
// clang-format on

CUBELAB_API void mem_bar(CubelabMemoryBarrier order)
{
    using Type = AscendC::Reg::MemType;
    constexpr Type ORDERS[][2] = {{Type::VEC_ALL, Type::VEC_ALL},       {Type::VEC_STORE, Type::VEC_LOAD},
                                  {Type::VEC_LOAD, Type::VEC_STORE},    {Type::VEC_STORE, Type::VEC_STORE},
                                  {Type::VEC_ALL, Type::SCALAR_ALL},    {Type::VEC_STORE, Type::SCALAR_LOAD},
                                  {Type::VEC_LOAD, Type::SCALAR_STORE}, {Type::VEC_STORE, Type::SCALAR_STORE},
                                  {Type::SCALAR_ALL, Type::VEC_ALL},    {Type::SCALAR_STORE, Type::VEC_LOAD},
                                  {Type::SCALAR_LOAD, Type::VEC_STORE}, {Type::SCALAR_STORE, Type::VEC_STORE}};
    cubelab::sdk::vector::reg::WaitForAccesses("mem_bar", ORDERS[order][0], ORDERS[order][1]);
}

template <class T>
CUBELAB_API void vstas(vector_align& odd, T*& at, int32_t stride, AscendC::Reg::PostLiteral /*updates*/)
{
    AscendC::Reg::StoreUnAlignPost(at, odd, stride);
}

template <class T>
CUBELAB_API void vstas(vector_align& odd, T* at, int32_t /*offset*/)
{
    AscendC::Reg::StoreUnAlignPost(at, odd);
}

#endif
