// The mistakes of packing by reshape and permute: an NZ matrix whose axes ended up in another order.
#pragma once

#include <array>

#include "tools/data/compare/compare.h"

namespace cubelab::data {

struct ShuffledAxes {
    Cause cause;
    std::array<int64_t, 4> sizes;  // of a view of the NZ matrix
    std::array<int, 4> axes;       // of that view, in the order in which they were stored

    /// Where the element lies that NZ has at `offset`, and the reverse.
    int64_t FromNz(int64_t offset) const;
    int64_t ToNz(int64_t offset) const;
};

/// Transposing after packing comes first.
std::vector<ShuffledAxes> ShufflesOf(const Format& nz);

}  // namespace cubelab::data
