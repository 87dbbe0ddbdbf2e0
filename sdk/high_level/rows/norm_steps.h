// What the normalisations share. Not for kernels to include.
#pragma once

#include "sdk/high_level/rows/norm.h"
#include "sdk/high_level/rows/row_call.h"

namespace cubelab::sdk::high_level {

/// The types of the calls that dav-3510 has for bfloat16_t too.
inline constexpr vector::Types WITH_BFLOAT = {vector::types::FLOAT, vector::types::ANY_FLOAT};

/// Whether the call works in its source. Only dav-2201 has need to, and only floats are large enough.
inline bool WorksInSource(const RowCall& call, bool reusesSource, const Operand& source)
{
    return reusesSource && source.type == DType::Fp32 && !call.HasRegisters();
}

/// 1 / sqrt(variance + epsilon).
inline void InverseDeviation(const RowCall& call, const Matrix& to, const Matrix& variance, float epsilon)
{
    using Row = isa::VectorRow;
    // A scalar takes the type of the other source, and epsilon must stay a float.
    const bool isFloat = variance.start.type == DType::Fp32;
    if (!isFloat) {
        call.Move(to, variance);
    }
    call.Compute(Row::Add, to, isFloat ? variance : to, epsilon);
    call.Compute(Row::Sqrt, to, to);
    call.Compute(Row::Div, to, 1.0, to);
}

}  // namespace cubelab::sdk::high_level
