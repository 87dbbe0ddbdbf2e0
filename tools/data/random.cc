#include "tools/data/random.h"

#include <array>

#include "tools/data/codebook.h"
#include "tools/data/parallel.h"
#include "tools/data/scalar.h"

namespace cubelab::data {
namespace {

/// An element is a function of its index, which lets the loop run on vectors.
void FillScalars(const Matrix& matrix, int64_t first, int64_t end, uint64_t key)
{
    WithScalarVectorized(matrix.Type(), [&]<class T>() CUBELAB_INLINE {
        T* elements = matrix.Data<T>();
        for (int64_t i = first; i < end; ++i) {
            const auto bits = static_cast<int32_t>(Scramble(key + i));
            if constexpr (std::is_integral_v<T>) {
                elements[i] = bits >> 24;
            } else {
                elements[i] = T(static_cast<float>(bits) * 0x1p-31F);
            }
        }
    });
}

void FillCodes(const Matrix& matrix, int64_t first, int64_t end, uint64_t key)
{
    const Codebook& book = Codebook::Of(matrix.Type());
    std::array<uint8_t, 1024> choices{};
    for (size_t i = 0; i < choices.size(); ++i) {
        const double uniform = (2.0 * i + 1) / choices.size() - 1;
        choices[i] = Bits(matrix.Type()) == 4          ? i % 16
                     : matrix.Type() == DType::Fp8E8M0 ? book.Nearest(0.25) + i % 4
                                                       : book.Nearest(uniform);
    }
    uint8_t* codes = matrix.Data<uint8_t>();
    for (int64_t i = first; i < end; ++i) {
        codes[i] = choices[Scramble(key + i) % choices.size()];
    }
}

}  // namespace

Matrix RandomMatrix(DType type, Extent extent, uint64_t seed, uint64_t stream)
{
    Matrix matrix(type, extent);
    const uint64_t key = Scramble(Scramble(seed) + stream);
    ParallelFor(matrix.Count(), PART_ELEMENTS, [&](int64_t first, int64_t end) {
        HasCodebook(type) ? FillCodes(matrix, first, end, key) : FillScalars(matrix, first, end, key);
    });
    return matrix;
}

}  // namespace cubelab::data
