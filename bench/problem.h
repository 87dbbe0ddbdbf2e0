// One matrix product, with the data that every contender gets.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "bench/kernels/kernels.h"

namespace cubelab::bench {

struct Shape {
    int64_t m;
    int64_t n;
    int64_t k;

    bool operator==(const Shape&) const = default;
};

std::string ToString(Shape shape);

/// A row-major matrix. The peers' matrices are in the model's global memory too, so that all have the same pages.
class Matrix {
public:
    Matrix(DType type, int64_t count);

    DType Type() const { return type_; }
    int64_t Count() const { return count_; }

    template <class T = void>
    T* Data() const
    {
        return static_cast<T*>(data_.get());
    }

    double At(int64_t index) const;

    /// Wide floats are uniform in [-1, 1); the narrow ones and integers take every finite value.
    void Randomize(uint64_t seed);

private:
    DType type_;
    int64_t count_;
    std::shared_ptr<void> data_;
};

struct Problem {
    Problem(DType input, Shape shape);

    /// A new matrix of the result's type: that of the inputs, int32 for int8, or fp16 for the MX formats.
    Matrix NewResult() const;
    Operands Into(const Matrix& c) const;

    Shape shape;
    Matrix a;
    Matrix b;
};

/// How many elements of `result` are further from `reference` than rounding explains.
int64_t CountWrong(const Problem& problem, const Matrix& result, const Matrix& reference);
/// Throws unless there are none.
void Verify(const Problem& problem, const Matrix& result, const Matrix& reference);

}  // namespace cubelab::bench
