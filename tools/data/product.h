// The reference product. It shares no code with the model, and computes every element, so that one wrong element shows.
// Sums are taken in 32 bits over short stretches of K, and the stretches are added in fp64: integers come out exact,
// and floats closer than any kernel's.
#pragma once

#include <functional>

#include "model/simd/vectorized.h"
#include "tools/data/matrix.h"

namespace cubelab::data {

/// Part of a matrix. Its extent has one batch.
struct Window {
    const Matrix* matrix;
    int64_t first;
    int64_t rows;
    int64_t columns;

    static Window Of(const Matrix& matrix, int64_t batch);
    Window Part(int64_t row, int64_t column, int64_t partRows, int64_t partColumns) const;
    int64_t IndexOf(int64_t row, int64_t column) const { return first + row * matrix->GetExtent().columns + column; }
};

inline constexpr int64_t PRODUCT_ROW_LENGTH = 256;

/// Up to that many consecutive elements of one row of the product.
struct ProductRow {
    int64_t row;
    int64_t column;
    int64_t count;
    double* values;
    // The Euclidean norms of A's row and of B's columns, whose product bounds every partial sum. 0 for integers.
    double rowNorm;
    const double* columnNorms;
};

/// A and B are both fp16, bf16, fp32 or int8. `take` is called on several threads, and may change the values.
void Multiply(const Window& a, const Window& b, const std::function<void(const ProductRow&)>& take,
              simd::Width path = simd::CurrentWidth());

}  // namespace cubelab::data
