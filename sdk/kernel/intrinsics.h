// The compiler's built-in loads and fill in their dav-3510 forms, which public kernels call directly.
#pragma once

#include "sdk/kernel/load.h"

namespace cubelab::sdk {

template <class T, class Pointer>
CUBELAB_API Operand Pointee(Space space, Pointer pointer)
{
    const auto address = reinterpret_cast<uintptr_t>(pointer);
    return {space == Space::GM ? static_cast<int64_t>(address) : OnChipOffset(address), 0, 0, space, DTYPE_OF<T>};
}

}  // namespace cubelab::sdk

/// The configuration has the repeats, the blocks and the gap, 16 bits apart. An integer value is a pattern of 32 bits.
template <class T, class Value>
CUBELAB_API void create_cbuf_matrix(__cbuf__ T* dst, uint64_t config, Value value)
{
    namespace sdk = cubelab::sdk;
    using Pattern = std::conditional_t<std::is_integral_v<Value>, uint32_t, Value>;
    const auto field = [config](int index) { return static_cast<int32_t>(config >> 16 * index & 0x7fff); };
    sdk::cube::Fill(sdk::Pointee<T>(cubelab::Space::L1, dst),
                    {field(0), field(1), field(2), sdk::PatternOf(static_cast<Pattern>(value))});
}

// The loads take the fields of LoadData2DParamsV2 or LoadData2DMxParams. Scales go to a sixteenth of the operand's
// address.
#define CUBELAB_POINTER_LOADS(name, qualifier, SPACE)                                                            \
    template <class T>                                                                                           \
    CUBELAB_API void name##_s4(qualifier T* dst, __cbuf__ T* src, uint32_t m, uint32_t k, int32_t mStep,         \
                               int32_t kStep, int32_t fromStride, int32_t toStride, bool transposes)             \
    {                                                                                                            \
        using cubelab::Space, cubelab::sdk::Pointee;                                                             \
        cubelab::sdk::cube::Load(                                                                                \
            Pointee<T>(Space::SPACE, dst), Pointee<T>(Space::L1, src),                                           \
            AscendC::LoadData2DParamsV2(m, k, mStep, kStep, fromStride, toStride, transposes, 0));               \
    }                                                                                                            \
    CUBELAB_API void name##_mx(uint64_t dst, const __cbuf__ void* src, int32_t x, int32_t y, int32_t xStep,      \
                               int32_t yStep, int32_t fromStride, int32_t toStride)                              \
    {                                                                                                            \
        using cubelab::Space, cubelab::sdk::Pointee;                                                             \
        using Scale = cubelab::sdk::Encoded<cubelab::DType::Fp8E8M0>;                                            \
        cubelab::sdk::cube::LoadScales(Pointee<uint8_t>(Space::SPACE, dst * 16), Pointee<Scale>(Space::L1, src), \
                                       {x, y, xStep, yStep, fromStride, toStride});                              \
    }
CUBELAB_POINTER_LOADS(load_cbuf_to_ca, __ca__, L0A)
CUBELAB_POINTER_LOADS(load_cbuf_to_cb, __cb__, L0B)
#undef CUBELAB_POINTER_LOADS
