// Element types as C++ types. The conversions are the compiler's or are written here: a reference that is computed
// through them owes nothing to the model.
#pragma once

#include <bit>
#include <cstdint>

#include "model/simd/vectorized.h"
#include "tools/data/element_type.h"
#include "tools/data/refuse.h"

namespace cubelab::data {

/// bf16 is the upper half of a float.
class BrainFloat {
public:
    /// Rounds to nearest even.
    explicit BrainFloat(float value)
    {
        const auto wide = std::bit_cast<uint32_t>(value);
        bits_ = __builtin_isnan(value) ? 0x7fc0 : (wide + 0x7fff + (wide >> 16 & 1)) >> 16;
    }

    operator float() const { return std::bit_cast<float>(uint32_t{bits_} << 16); }

private:
    uint16_t bits_;
};

/// Calls `visitor.operator()<T>()` with the C++ type of any DType that has no Codebook.
template <class Visitor>
auto WithScalar(DType type, const Visitor& visitor)
{
    switch (type) {
        case DType::Fp16: return visitor.template operator()<_Float16>();
        case DType::Bf16: return visitor.template operator()<BrainFloat>();
        case DType::Fp32: return visitor.template operator()<float>();
        case DType::Fp64: return visitor.template operator()<double>();
        case DType::Int8: return visitor.template operator()<int8_t>();
        case DType::Int16: return visitor.template operator()<int16_t>();
        case DType::Int32: return visitor.template operator()<int32_t>();
        case DType::Int64: return visitor.template operator()<int64_t>();
        case DType::Uint8: return visitor.template operator()<uint8_t>();
        case DType::Uint16: return visitor.template operator()<uint16_t>();
        case DType::Uint32: return visitor.template operator()<uint32_t>();
        case DType::Uint64: return visitor.template operator()<uint64_t>();
        default: Refuse("{} has no C++ type", NameOf(type));
    }
}

/// The same, for a visitor that is a loop and is marked CUBELAB_INLINE.
template <class Visitor>
auto WithScalarVectorized(DType type, const Visitor& visitor)
{
    return WithScalar(type, [&]<class T>() {
        return simd::Vectorized([&]() CUBELAB_INLINE { return visitor.template operator()<T>(); });
    });
}

}  // namespace cubelab::data
