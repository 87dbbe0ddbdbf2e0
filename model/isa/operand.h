// This header is part of every kernel's compilation, so it stays small and C++17.
#pragma once

#include <cstdint>

#include "model/chip/hardware.h"

namespace cubelab {

/// Where an instruction's data starts, and the tensor that it was reached through.
struct Operand {
    int64_t address = 0;      // a byte offset on the chip, a host address in GM
    int64_t tensorBegin = 0;  // in the same terms
    int64_t tensorBytes = 0;  // 0 when the kernel did not say
    Space space = Space::GM;
    DType type = DType::Uint8;
    uint8_t subBlock = 0;        // whose UB, when a cube core names one
    bool bypassesCache = false;  // the scalar unit reaches GM directly

    constexpr Operand operator+(int64_t bytes) const
    {
        Operand moved = *this;
        moved.address += bytes;
        return moved;
    }
};

/// Each UB starts at a multiple of this in the host's memory, so that the low bits of a pointer are its offset.
inline constexpr uint64_t ON_CHIP_WINDOW = uint64_t{1} << 24;

/// An on-chip address arrives as a small integer or as a pointer.
constexpr int64_t OnChipOffset(uint64_t address) { return static_cast<int64_t>(address % ON_CHIP_WINDOW); }

}  // namespace cubelab
