// The compiler's built-in loads and fill in their dav-3510 forms, which public kernels call directly.
#pragma once

#include "sdk/lower/load.h"

namespace cubelab::sdk {

template <class T, class Pointer>
CUBELAB_API Operand Pointee(Space space, Pointer pointer)
{
    const auto address = reinterpret_cast<uintptr_t>(pointer);
    return {space == Space::GM ? static_cast<int64_t>(address) : OnChipOffset(address), 0, 0, space, DTYPE_OF<T>};
}

/// The configuration has the repeats, the blocks and the gap, 16 bits apart. An integer value is a pattern of 32 bits.
template <class T, class Value>
CUBELAB_API void FillL1(const char* api, __cbuf__ T* to, uint64_t config, Value value)
{
    using Pattern = std::conditional_t<std::is_integral_v<Value>, uint32_t, Value>;
    const auto field = [config](int index) { return static_cast<int32_t>(config >> 16 * index & 0x7fff); };
    cube::Fill(api, Pointee<T>(Space::L1, to), {field(0), field(1), field(2), PatternOf(static_cast<Pattern>(value))});
}

}  // namespace cubelab::sdk

template <class T, class Value>
CUBELAB_API void create_cbuf_matrix(__cbuf__ T* dst, uint64_t config, Value value)
{
    cubelab::sdk::FillL1("create_cbuf_matrix", dst, config, value);
}

// The loads take the fields of LoadData2DParamsV2 or LoadData2DMxParams. The C API declares its own with these.
// clang-format off
#define CUBELAB_POINTER_LOAD(name, qualifier, SPACE, transposes, ...)                                                  \
    template <class T>                                                                                                 \
    CUBELAB_API void name(qualifier T* dst, __cbuf__ T* src, uint32_t m, uint32_t k, int32_t mStep, int32_t kStep,     \
                          int32_t fromStride, __VA_ARGS__)                                                             \
    {                                                                                                                  \
        using cubelab::Space, cubelab::sdk::Pointee;                                                                   \
        cubelab::sdk::cube::Load(#name, Pointee<T>(Space::SPACE, dst), Pointee<T>(Space::L1, src),                     \
            AscendC::LoadData2DParamsV2(m, k, mStep, kStep, fromStride, toStride, transposes, 0));                     \
    }

// Scales go to a sixteenth of the operand's address.
#define CUBELAB_SCALE_LOAD(name, SPACE)                                                                                \
    CUBELAB_API void name(uint64_t dst, const __cbuf__ void* src, int32_t x, int32_t y, int32_t xStep, int32_t yStep,  \
                          int32_t fromStride, int32_t toStride)                                                        \
    {                                                                                                                  \
        using cubelab::Space, cubelab::sdk::Pointee;                                                                   \
        using Scale = cubelab::sdk::Encoded<cubelab::DType::Fp8E8M0>;                                                  \
        cubelab::sdk::cube::LoadScales(#name, Pointee<uint8_t>(Space::SPACE, dst * 16),                                \
            Pointee<Scale>(Space::L1, src), {x, y, xStep, yStep, fromStride, toStride});                               \
    }
// clang-format on

CUBELAB_POINTER_LOAD(load_cbuf_to_ca_s4, __ca__, L0A, transposes, int32_t toStride, bool transposes)
CUBELAB_POINTER_LOAD(load_cbuf_to_cb_s4, __cb__, L0B, transposes, int32_t toStride, bool transposes)
CUBELAB_SCALE_LOAD(load_cbuf_to_ca_mx, L0A)
CUBELAB_SCALE_LOAD(load_cbuf_to_cb_mx, L0B)
