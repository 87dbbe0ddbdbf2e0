// The traits and integer helpers that kernels include lib/matmul_intf.h for.
#pragma once

#include "tensor_api/layout/layout.h"

namespace AscendC {

// The vendor's are this narrow: a larger argument is cut to 16 bits. As templates, they lose a tie to a program's own.

template <class = void>
constexpr uint16_t CeilDiv(uint16_t value, uint16_t divisor)
{
    return (value + divisor - 1) / divisor;
}

template <class = void>
constexpr uint16_t CeilAlign(uint16_t value, uint16_t multiple)
{
    return AscendC::CeilDiv(value, multiple) * multiple;
}

template <class T>
constexpr T Ceil(T value, T divisor)
{
    return (value + divisor - 1) / divisor;
}

template <class T>
constexpr T CeilAlign(T value, T multiple)
{
    return AscendC::Ceil<T>(value, multiple) * multiple;
}

template <class T>
constexpr T Align(T value, T multiple)
{
    return multiple == 0 ? 0 : AscendC::CeilAlign<T>(value, multiple);
}

template <class T>
constexpr T AlignDown(T value, T multiple)
{
    return multiple == 0 ? 0 : value - value % multiple;
}

/// The type of an operand in L0A and L0B.
template <class T, bool IS_MX>
struct GetL0DataType {
    static constexpr bool SCALES = IS_MX && CUBELAB_3510;
    using Type = Std::conditional_t<SCALES && Std::is_same_v<T, fp8_e4m3fn_t>, mx_fp8_e4m3_t,
                                    Std::conditional_t<SCALES && Std::is_same_v<T, fp8_e5m2_t>, mx_fp8_e5m2_t, T>>;
};

/// The elements in a row of a fractal. A type that the vendor's function does not list counts as 16 bits.
template <class T>
constexpr int32_t AuxGetC0Size()
{
    constexpr int32_t BITS = SizeOfBits<T>::value;
    constexpr bool IS_LISTED = BITS == 32 || (CUBELAB_3510 ? BITS <= 8 : Std::is_one_of_v<T, int8_t, int4b_t>);
    return DEFAULT_C0_SIZE * ONE_BYTE_BIT_SIZE / (IS_LISTED ? BITS : 16);
}

}  // namespace AscendC
