// What the driver turns on-chip variables into. `__cbuf__ half tile[N];` becomes
// `__cbuf__ half (&tile)[N] = OnChipVariable<Space::L1, decltype(tile)>([] {});`.
#pragma once

#include "sdk/types/front.h"

namespace cubelab::dialect {

/// Places a variable when a block first reaches its declaration. The result is what a pointer to it holds.
CUBELAB_LOWERING uint64_t PlaceVariable(const void* declaration, Space space, int64_t bytes);

/// Each lambda has a type of its own, which tells one declaration from another.
template <Space SPACE, class Reference, class Lambda>
CUBELAB_API Reference OnChipVariable(Lambda /*unique*/)
{
    using Variable = std::remove_reference_t<Reference>;
    static char declaration;
    return *reinterpret_cast<Variable*>(PlaceVariable(&declaration, SPACE, sizeof(Variable)));
}

}  // namespace cubelab::dialect
