// A and B may come as logical matrices, or as the arrays that were packed for the kernel.
#pragma once

#include <optional>

#include "tools/data/layout.h"

namespace cubelab::data {

/// True for an array that has the four axes of a fractal layout, and cannot be a logical operand of `result`.
bool IsPackedOperand(const std::vector<int64_t>& shape, Layout layout, const Extent& result);

struct GivenOperand {
    Matrix logical;
    std::optional<Matrix> packed;

    const Matrix* Packed() const { return packed ? &*packed : nullptr; }
};

/// Takes the array's elements in their order, as a kernel would. `logical` is of one matrix.
GivenOperand UnpackOperand(Matrix array, Extent logical, Layout layout, std::string_view name);

}  // namespace cubelab::data
