// Widens 4-bit weights to 8 bits on a vector core, exactly: int4 to int8, and fp4 to fp8 e4m3.
//
// Each packed byte is first given a 16-bit lane of its own, which is just the room that its two results take.
#pragma once

#include "blaze/epilogue/patch.h"

namespace Blaze::Gemm::Tile {

namespace Detail {

using Lanes = AscendC::LocalTensor<uint16_t>;

/// (from << left) >> right, where T decides whether the sign is extended.
template <class T>
__aicore__ inline void Shift(const Lanes& to, const Lanes& from, uint16_t left, T right, uint32_t count)
{
    AscendC::ShiftLeft(to, from, left, count);
    Epilogue::Then();
    AscendC::ShiftRight(to.ReinterpretCast<T>(), to.ReinterpretCast<T>(), right, count);
    Epilogue::Then();
}

/// The byte for the nibble that `left` shifts to the top of a lane, in the top of the lanes of `to`.
template <class T>
__aicore__ inline void WidenNibble(const Lanes& to, const Lanes& from, const Lanes& spare, uint16_t left,
                                   uint32_t count)
{
    Shift<uint16_t>(to, from, left, 12, count);
    if constexpr (IS_FP4<T>) {
        // Placed across the end of a half's exponent, the magnitude is 2^-14 of its value, subnormal or not. At 2^-8 of
        // its value, that half has the exponent and mantissa bits of the e4m3.
        Shift<uint16_t>(spare, to, 13, AscendC::Std::is_same_v<T, fp4x2_e2m1_t> ? 4 : 5, count);
        AscendC::Muls(spare.ReinterpretCast<half>(), spare.ReinterpretCast<half>(), static_cast<half>(64.0F), count);
        AscendC::ShiftRight(to, to, uint16_t{3}, count);
        Epilogue::Then();
        AscendC::ShiftLeft(spare, spare, uint16_t{1}, count);
        AscendC::ShiftLeft(to, to, uint16_t{15}, count);
        Epilogue::Then();
        AscendC::Or(to, to, spare, count);
        Epilogue::Then();
    } else {
        Shift<int16_t>(to, to, 12, 4, count);
    }
}

}  // namespace Detail

/// Widens `bytes` packed bytes into twice as many. `spare` needs six times as many.
template <class T>
__aicore__ inline void ShiftW4ToW8(const AscendC::LocalTensor<uint8_t>& wide,
                                   const AscendC::LocalTensor<uint8_t>& packed,
                                   const AscendC::LocalTensor<uint8_t>& spare, uint32_t bytes)
{
    const auto result = wide.ReinterpretCast<uint16_t>();
    const auto lanes = spare.ReinterpretCast<uint16_t>();
    const auto low = lanes[bytes];
    AscendC::Cast(low.ReinterpretCast<half>(), packed, AscendC::RoundMode::CAST_NONE, bytes);
    Epilogue::Then();
    AscendC::Cast(lanes.ReinterpretCast<int16_t>(), low.ReinterpretCast<half>(), AscendC::RoundMode::CAST_RINT, bytes);
    Epilogue::Then();
    Detail::WidenNibble<T>(low, lanes, low[bytes], 12, bytes);
    Detail::WidenNibble<T>(result, lanes, low[bytes], 8, bytes);
    AscendC::ShiftRight(low, low, uint16_t{8}, bytes);
    Epilogue::Then();
    AscendC::Or(result, result, low, bytes);
}

}  // namespace Blaze::Gemm::Tile
