// The calls that only dav-3510 has, as dav-2201 sees them. The vendor declares them there too, so code may mention
// them, and using one stops the launch. These lose every overload resolution to a program's own function.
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

#if !CUBELAB_3510
// clang-format off
#define CUBELAB_ANY cubelab::sdk::vector::Anything = {}
#define CUBELAB_ABSENT_FORM(Name, ...)                                                                                 \
    template <__VA_ARGS__, auto...>                                                                                    \
    CUBELAB_API void Name(CUBELAB_ANY, CUBELAB_ANY, CUBELAB_ANY, CUBELAB_ANY, CUBELAB_ANY, CUBELAB_ANY, CUBELAB_ANY)   \
    {                                                                                                                  \
        cubelab::sdk::vector::RefuseAbsent(#Name);                                                                     \
    }
#define CUBELAB_ABSENT(Name) CUBELAB_ABSENT_FORM(Name, class = void) CUBELAB_ABSENT_FORM(Name, class, class)

namespace AscendC {
#define CUBELAB_ROW(Name, op, shape, rate, narrow, wide, ...)                                                          \
    CUBELAB_IF_ANY(narrow, CUBELAB_NOTHING, CUBELAB_IF_ANY(wide, CUBELAB_ABSENT, CUBELAB_NOTHING))(Name)
#include "model/isa/vector_table.h"
CUBELAB_ABSENT(Truncate) CUBELAB_ABSENT(Scatter) CUBELAB_ABSENT(Interleave) CUBELAB_ABSENT(DeInterleave)
}  // namespace AscendC
// clang-format on

#undef CUBELAB_ANY
#undef CUBELAB_ABSENT
#undef CUBELAB_ABSENT_FORM
#endif
