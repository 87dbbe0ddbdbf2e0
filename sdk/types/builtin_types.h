// The types that the vendor's compiler knows without an include.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "model/numeric/dtype.h"
#include "model/numeric/float16.h"
#include "model/numeric/small_float.h"
#include "sdk/dialect/architecture.h"

namespace cubelab::sdk {

/// One byte of a format that kernels move and multiply but do not compute with.
template <DType TYPE>
struct Encoded {
    uint8_t bits;

    /// Of two 4-bit elements, the first.
    explicit operator float() const { return TYPE == DType::Int4 ? DecodeInt4(bits) : DecodeSmallFloat(TYPE, bits); }
};

/// The same codes, as an operand of a scaled multiplication.
template <DType TYPE>
struct MxEncoded : Encoded<TYPE> {};

/// Whether Mmad scales an operand of this type without being told to.
template <class T>
inline constexpr bool IS_MX = std::is_same_v<T, Encoded<DType::Fp4E2M1>> || std::is_same_v<T, Encoded<DType::Fp4E1M2>>;
template <DType TYPE>
inline constexpr bool IS_MX<MxEncoded<TYPE>> = true;

/// A 4-bit integer. A tensor packs two in a byte; a value of its own has the low half of one.
struct Int4 {
    uint8_t bits;

    Int4() = default;
    constexpr Int4(int value) : bits(value & 0xf) {}
    constexpr operator int() const { return DecodeInt4(bits); }
};

template <DType TYPE>
struct KnownType {
    static constexpr DType VALUE = TYPE;
};

constexpr DType IntegerType(size_t bytes, bool isSigned)
{
    switch (bytes) {
        case 2: return isSigned ? DType::Int16 : DType::Uint16;
        case 4: return isSigned ? DType::Int32 : DType::Uint32;
        case 8: return isSigned ? DType::Int64 : DType::Uint64;
        default: return isSigned ? DType::Int8 : DType::Uint8;
    }
}

// clang-format off
template <class T> struct ElementType : KnownType<IntegerType(sizeof(T), std::is_signed_v<T>)> {};
template <> struct ElementType<Fp16> : KnownType<DType::Fp16> {};
template <> struct ElementType<Bf16> : KnownType<DType::Bf16> {};
template <> struct ElementType<float> : KnownType<DType::Fp32> {};
template <> struct ElementType<double> : KnownType<DType::Fp64> {};
template <> struct ElementType<Int4> : KnownType<DType::Int4> {};
template <DType TYPE> struct ElementType<Encoded<TYPE>> : KnownType<TYPE> {};
template <DType TYPE> struct ElementType<MxEncoded<TYPE>> : KnownType<TYPE> {};
// clang-format on

/// A user's own struct counts as unsigned integers.
template <class T>
inline constexpr DType DTYPE_OF = ElementType<std::remove_cv_t<T>>::VALUE;

template <class T>
inline constexpr int64_t BITS_OF = Bits(DTYPE_OF<T>) == 4 ? 4 : 8 * sizeof(T);

/// The distance in bytes of the element at `index`.
template <class T>
constexpr int64_t ByteOffset(int64_t index)
{
    return BITS_OF<T> == 4 ? index / 2 : static_cast<int64_t>(static_cast<uint64_t>(index) * sizeof(T));
}

}  // namespace cubelab::sdk

using half = cubelab::Fp16;
using bfloat16_t = cubelab::Bf16;
using int4x2_t = cubelab::sdk::Encoded<cubelab::DType::Int4>;
#if CUBELAB_3510_OR_HOST
using hifloat8_t = cubelab::sdk::Encoded<cubelab::DType::HiFloat8>;
using float8_e4m3_t = cubelab::sdk::Encoded<cubelab::DType::Fp8E4M3>;
using float8_e5m2_t = cubelab::sdk::Encoded<cubelab::DType::Fp8E5M2>;
using float8_e8m0_t = cubelab::sdk::Encoded<cubelab::DType::Fp8E8M0>;
using float4_e2m1x2_t = cubelab::sdk::Encoded<cubelab::DType::Fp4E2M1>;
using float4_e1m2x2_t = cubelab::sdk::Encoded<cubelab::DType::Fp4E1M2>;
using fp8_e4m3fn_t = float8_e4m3_t;
using fp8_e5m2_t = float8_e5m2_t;
using fp8_e8m0_t = float8_e8m0_t;
using fp4x2_e2m1_t = float4_e2m1x2_t;
using fp4x2_e1m2_t = float4_e1m2x2_t;
#else
using fp8_e4m3fn_t = uint8_t;
using fp8_e5m2_t = uint8_t;
using fp8_e8m0_t = uint8_t;
using fp4x2_e2m1_t = uint8_t;
using fp4x2_e1m2_t = uint8_t;
#endif

enum pipe_t { PIPE_S, PIPE_V, PIPE_M, PIPE_MTE1, PIPE_MTE2, PIPE_MTE3, PIPE_ALL, PIPE_FIX = 10 };

enum pad_t { PAD_NONE, PAD_MODE1, PAD_MODE2, PAD_MODE3, PAD_MODE4, PAD_MODE5, PAD_MODE6, PAD_MODE7, PAD_MODE8 };

enum event_t { EVENT_ID0, EVENT_ID1, EVENT_ID2, EVENT_ID3, EVENT_ID4, EVENT_ID5, EVENT_ID6, EVENT_ID7 };

/// A leading V takes one parameter for each column.
enum QuantMode_t {
    NoQuant,
    F322F16,
    VQF322HIF8_PRE,
    QF322HIF8_PRE,
    VQF322HIF8_PRE_HYBRID,
    QF322HIF8_PRE_HYBRID,
    VREQ8 = 8,
    REQ8,
    VDEQF16,
    DEQF16,
#if CUBELAB_3510_OR_HOST
    VQF322FP8_PRE,
    QF322FP8_PRE,
    VQF322F32_PRE,
    QF322F32_PRE,
#endif
    F322BF16 = 16,
    VQF322B8_PRE = 23,
    QF322B8_PRE,
    VQF322F16_PRE = 31,
    QF322F16_PRE,
    VQF322BF16_PRE,
    QF322BF16_PRE,
    VQS322BF16_PRE,
    QS322BF16_PRE,
};
