// The calls that this architecture lacks. The vendor declares them all the same, so code may mention them, and using
// one stops the launch. These lose every overload resolution to a program's own function.
#pragma once

#include "sdk/lower/vector/lowerings.h"

namespace cubelab::sdk::vector {

struct Anything {
    Anything() = default;
    template <class T>
    CUBELAB_API Anything(const T& /*argument*/)
    {
    }
};

}  // namespace cubelab::sdk::vector

// clang-format off
#define CUBELAB_ANY cubelab::sdk::vector::Anything = {}
#define CUBELAB_REFUSED(Name, Refuse, ...)                                                                             \
    template <__VA_ARGS__, auto...>                                                                                    \
    CUBELAB_API void Name(CUBELAB_ANY, CUBELAB_ANY, CUBELAB_ANY, CUBELAB_ANY, CUBELAB_ANY, CUBELAB_ANY, CUBELAB_ANY)   \
    {                                                                                                                  \
        cubelab::sdk::vector::Refuse(#Name);                                                                           \
    }
#define CUBELAB_ABSENT(Name)                                                                                           \
    CUBELAB_REFUSED(Name, RefuseAbsent, class = void) CUBELAB_REFUSED(Name, RefuseAbsent, class, class)
#define CUBELAB_OLDER(Name) CUBELAB_REFUSED(Name, RefuseOlder, class = void)

namespace AscendC {
CUBELAB_OLDER(MrgSort4) CUBELAB_OLDER(RpSort16) CUBELAB_OLDER(ProposalConcat) CUBELAB_OLDER(ProposalExtract)
CUBELAB_OLDER(VectorPadding)
#if !CUBELAB_3510
#define CUBELAB_ROW(Name, op, shape, rate, narrow, wide, ...)                                                          \
    CUBELAB_IF_ANY(narrow, CUBELAB_NOTHING, CUBELAB_IF_ANY(wide, CUBELAB_ABSENT, CUBELAB_NOTHING))(Name)
#include "model/isa/vector_table.h"
CUBELAB_ABSENT(Truncate) CUBELAB_ABSENT(Scatter) CUBELAB_ABSENT(Interleave) CUBELAB_ABSENT(DeInterleave)
CUBELAB_ABSENT(Mull)
#endif
}  // namespace AscendC
// clang-format on

#undef CUBELAB_ANY
#undef CUBELAB_REFUSED
#undef CUBELAB_ABSENT
#undef CUBELAB_OLDER
