// Which axes a reduction keeps (A) and which it reduces (R), from the outermost in.
#pragma once

#include <cstdint>

// clang-format off
#define CUBELAB_PATTERNS(F)                                                                                            \
    F(AR) F(RA) F(R) F(ARA) F(ARAR) F(ARARA) F(ARARAR) F(ARARARA) F(ARARARAR) F(ARARARARA) F(RAR) F(RARA) F(RARAR)     \
    F(RARARA) F(RARARAR) F(RARARARA)
#define CUBELAB_ENUMERATOR(Name) Name,
#define CUBELAB_TAG(Name) struct Name {};

namespace AscendC {

enum class ReducePattern : uint32_t { CUBELAB_PATTERNS(CUBELAB_ENUMERATOR) };

namespace Pattern::Reduce {
CUBELAB_PATTERNS(CUBELAB_TAG)
}

}  // namespace AscendC
// clang-format on

#undef CUBELAB_PATTERNS
#undef CUBELAB_ENUMERATOR
#undef CUBELAB_TAG
