// The values of a matrix's elements, and matrices of another type.
#pragma once

#include "tools/data/matrix.h"

namespace cubelab::data {

/// The elements that were not zero, and became zero in a type too narrow for them.
struct Flushed {
    int64_t count = 0;
    double largest = 0;  // of their magnitudes

    void Add(const Flushed& other);
    void Add(const double* before, const double* after, int64_t length);
    /// Warns, if there are any. `name` is of the file, the tensor or the array.
    void Report(std::string_view name, std::string_view typeName) const;
};

/// Floats are rounded once, to nearest even. Refuses a finite value that is beyond the type's range, and for an integer
/// type any value that would change.
Matrix Convert(const Matrix& matrix, DType type, Flushed* flushed = nullptr);

/// Reads `count` consecutive elements, from element `first` on.
void ReadValues(const Matrix& matrix, int64_t first, int64_t count, double* values);

/// Rounds as Convert does. False if it would refuse a value: that one overflows as the type does, or saturates.
bool WriteValues(const Matrix& matrix, int64_t first, int64_t count, const double* values);

double ValueAt(const Matrix& matrix, int64_t index);

}  // namespace cubelab::data
