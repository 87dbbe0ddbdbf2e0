// The extreme and special values of an element type, as scalars or as a tensor full of them.
#pragma once

#include "sdk/ascendc/vector/move.h"

#define CUBELAB_LIMIT(Name, ...)                                \
    static constexpr T Name() { return FromBits(__VA_ARGS__); } \
    CUBELAB_API static void Name(const LocalTensor<T>& dst, uint32_t count) { Duplicate(dst, Name(), count); }

namespace AscendC {

template <class T>
struct NumericLimits {
private:
    using Word = std::conditional_t<sizeof(T) == 1, uint8_t, std::conditional_t<sizeof(T) == 2, uint16_t, uint32_t>>;

    static constexpr bool IS_FLOAT = Std::is_one_of_v<T, half, bfloat16_t, float>;
    static constexpr uint32_t SIGN = IS_FLOAT || std::is_signed_v<T> ? uint64_t{1} << (8 * sizeof(T) - 1) : 0;
    /// The lowest bit of a float's exponent.
    static constexpr uint32_t NORMAL = 1U << (std::is_same_v<T, float> ? 23 : std::is_same_v<T, half> ? 10 : 7);

    static constexpr T FromBits(uint32_t bits)
    {
        static_assert(IS_FLOAT || (std::is_integral_v<T> && sizeof(T) <= 4),
                      "NumericLimits takes half, bfloat16_t, float, and integers of up to 32 bits");
        return __builtin_bit_cast(T, static_cast<Word>(bits));
    }

    static constexpr uint32_t OfFloat(uint32_t bits)
    {
        static_assert(IS_FLOAT, "only half, bfloat16_t and float have this value");
        return bits;
    }

public:
    CUBELAB_LIMIT(Max, IS_FLOAT ? SIGN - NORMAL - 1 : SIGN - 1)
    CUBELAB_LIMIT(Lowest, IS_FLOAT ? ~NORMAL : SIGN)
    CUBELAB_LIMIT(Min, IS_FLOAT ? NORMAL : SIGN)
    CUBELAB_LIMIT(Infinity, OfFloat(SIGN - NORMAL))
    CUBELAB_LIMIT(NegativeInfinity, OfFloat(0 - NORMAL))
    CUBELAB_LIMIT(QuietNaN, OfFloat(SIGN - NORMAL / 2))
    CUBELAB_LIMIT(SignalingNaN, OfFloat(SIGN - NORMAL + NORMAL / 4))
    CUBELAB_LIMIT(DeNormMin, OfFloat(1))
};

}  // namespace AscendC

#undef CUBELAB_LIMIT
