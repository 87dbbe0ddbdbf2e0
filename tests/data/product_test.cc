#include "tools/data/product.h"

#include <gtest/gtest.h>

#include <atomic>
#include <cmath>
#include <cstring>

#include "tools/data/convert.h"
#include "tools/data/random.h"

namespace cubelab::data {
namespace {

void ExpectPlainSums(const Window& a, const Window& b, simd::Width path)
{
    const Matrix wideA = Convert(*a.matrix, DType::Fp64);
    const Matrix wideB = Convert(*b.matrix, DType::Fp64);
    const bool exact = !IsFloat(a.matrix->Type());
    std::atomic<int64_t> right = 0;
    const auto check = [&](const ProductRow& part) {
        for (int64_t i = 0; i < part.count; ++i) {
            const double* left = wideA.Data<double>() + a.IndexOf(part.row, 0);
            const double* upper = wideB.Data<double>() + b.IndexOf(0, part.column + i);
            const int64_t pitch = wideB.GetExtent().columns;
            double sum = 0;
            double leftSquares = 0;
            double upperSquares = 0;
            for (int64_t k = 0; k < a.columns; ++k) {
                sum += left[k] * upper[k * pitch];
                leftSquares += left[k] * left[k];
                upperSquares += upper[k * pitch] * upper[k * pitch];
            }
            const double norms = exact ? 0 : std::sqrt(leftSquares * upperSquares);
            if (std::abs(part.values[i] - sum) <= 1e-6 * norms &&
                std::abs(part.rowNorm * part.columnNorms[i] - norms) <= 1e-9 * norms) {
                ++right;
            }
        }
    };
    Multiply(a, b, check, path);
    EXPECT_EQ(right, a.rows * b.columns) << Name(a.matrix->Type()) << ", K " << a.columns << ", path " << int(path);
}

TEST(Product, EveryPathGivesPlainSums)
{
    constexpr int64_t SHAPES[][3] = {{1, 1, 1}, {3, 5, 0}, {195, 259, 3}, {9, 70, 1031}};
    for (int path = 0; path <= static_cast<int>(simd::CurrentWidth()); ++path) {
        for (const DType type : {DType::Fp16, DType::Bf16, DType::Fp32, DType::Int8}) {
            for (const auto [m, n, k] : SHAPES) {
                const Matrix a = RandomMatrix(type, {m + 1, k + 2, 2}, 1, 0);
                const Matrix b = RandomMatrix(type, {k + 3, n + 1}, 1, 1);
                ExpectPlainSums(Window::Of(a, 1).Part(1, 1, m, k), Window::Of(b, 1).Part(2, 0, k, n),
                                static_cast<simd::Width>(path));
            }
        }
    }
}

TEST(Product, LargestIntegersStayExact)
{
    const Matrix a(DType::Int8, {1, 140001});
    const Matrix b(DType::Int8, {140001, 1});
    std::memset(a.Data(), -128, a.Bytes());
    std::memset(b.Data(), 127, b.Bytes());
    for (int path = 0; path <= static_cast<int>(simd::CurrentWidth()); ++path) {
        ExpectPlainSums(Window::Of(a, 0), Window::Of(b, 0), static_cast<simd::Width>(path));
    }
}

}  // namespace
}  // namespace cubelab::data
