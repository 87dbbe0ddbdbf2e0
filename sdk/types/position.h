// A position names what a tensor is for. Several positions share one memory.
#pragma once

#include "sdk/types/front.h"

namespace AscendC {

enum class TPosition : uint8_t {
    GM,
    A1,
    A2,
    B1,
    B2,
    C1,
    C2,
    CO1,
    CO2,
    VECIN,
    VECOUT,
    VECCALC,
    LCM = VECCALC,
    SPM,
    SHM = SPM,
    TSCM,
    C2PIPE2GM,
    C2PIPE2LOCAL,
    MAX,
};
using QuePosition = TPosition;

enum class Hardware : uint8_t { GM, UB, L1, L0A, L0B, L0C, BIAS, FIXBUF, MAX };

constexpr Hardware GetPhyType(TPosition position)
{
    using H = Hardware;
    // A number of three bits for each position: reading a table would be a traced access, in every call.
    constexpr uint64_t MEMORIES = [] {
        // CO2 is GM on both architectures (documented).
        constexpr H IN_ORDER[] = {H::GM, H::L1, H::L0A, H::L1, H::L0B, H::L1,     H::BIAS, H::L0C, H::GM,
                                  H::UB, H::UB, H::UB,  H::L1, H::L1,  H::FIXBUF, H::UB,   H::GM};
        uint64_t packed = 0;
        int shift = 0;
        for (const H memory : IN_ORDER) {
            packed |= static_cast<uint64_t>(memory) << shift;
            shift += 3;
        }
        return packed;
    }();
    return static_cast<H>(MEMORIES >> 3 * static_cast<int>(position) & 7);
}

}  // namespace AscendC

namespace cubelab::sdk {

constexpr Space SpaceOf(AscendC::TPosition position)
{
    // The two enumerations differ only in the place of UB.
    using AscendC::Hardware;
    const Hardware memory = AscendC::GetPhyType(position);
    return memory == Hardware::GM   ? Space::GM
           : memory == Hardware::UB ? Space::UB
                                    : static_cast<Space>(static_cast<int>(memory) - 1);
}

/// The position of a tensor for which the kernel names only the memory.
constexpr AscendC::TPosition PositionIn(AscendC::Hardware memory)
{
    using P = AscendC::TPosition;
    constexpr P POSITIONS[] = {P::GM, P::VECCALC, P::A1, P::A2, P::B2, P::CO1, P::C2, P::C2PIPE2GM};
    return POSITIONS[static_cast<int>(memory)];
}

}  // namespace cubelab::sdk
