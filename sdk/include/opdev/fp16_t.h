#pragma once

#include "opdev/bfloat16.h"
#include "opdev/host_float.h"

namespace op {

struct fp16_t : cubelab::sdk::HostFloat<fp16_t> {
    uint16_t val = 0;

    constexpr fp16_t() : HostFloat() {}

    /// As in CANN, a uint16_t is taken as the bits, and every other type as a number.
    constexpr fp16_t(uint16_t bits) : val(bits) {}

    template <class T, std::enable_if_t<std::is_convertible_v<T, double>, int> = 0>
    constexpr fp16_t(T number) : val(cubelab::Fp16(static_cast<double>(number)).bits)
    {
    }

    constexpr operator float() const { return cubelab::Fp16::FromBits(val); }
    constexpr float toFloat() const { return *this; }
    constexpr double toDouble() const { return toFloat(); }
};

}  // namespace op
