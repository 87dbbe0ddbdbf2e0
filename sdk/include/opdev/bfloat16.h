#pragma once

// Programs rely on this header for these two.
#include <algorithm>
#include <cmath>

#include "opdev/host_float.h"

namespace op {

struct bfloat16 : cubelab::sdk::HostFloat<bfloat16> {
    struct from_bits_t {};
    static constexpr from_bits_t from_bits() { return {}; }

    uint16_t value = 0;

    constexpr bfloat16() : HostFloat() {}
    constexpr bfloat16(uint16_t bits, from_bits_t /*tag*/) : value(bits) {}

    template <class T, std::enable_if_t<std::is_convertible_v<T, double>, int> = 0>
    constexpr bfloat16(T number) : value(cubelab::Bf16(static_cast<double>(number)).bits)
    {
    }

    constexpr operator float() const { return cubelab::Bf16::FromBits(value); }
};

}  // namespace op
