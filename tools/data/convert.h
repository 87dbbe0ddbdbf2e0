// The values of a matrix's elements, and matrices of another type.
#pragma once

#include "tools/data/matrix.h"

namespace cubelab::data {

/// Floats are rounded once, to nearest even. Refuses a finite value that is beyond the type's range, and for an integer
/// type any value that would change.
Matrix Convert(const Matrix& matrix, DType type);

/// Reads `count` consecutive elements, from element `first` on.
void ReadValues(const Matrix& matrix, int64_t first, int64_t count, double* values);

/// Rounds as Convert does. False if it would refuse a value: that one overflows as the type does, or saturates.
bool WriteValues(const Matrix& matrix, int64_t first, int64_t count, const double* values);

double ValueAt(const Matrix& matrix, int64_t index);

}  // namespace cubelab::data
