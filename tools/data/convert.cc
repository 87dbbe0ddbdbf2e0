#include "tools/data/convert.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "tools/data/codebook.h"
#include "tools/data/parallel.h"
#include "tools/data/scalar.h"

namespace cubelab::data {
namespace {

constexpr int64_t CACHED_VALUES = 4096;

/// Of the two floats around `value`, the odd one. Rounding that to a narrower type is like rounding `value` itself.
[[gnu::always_inline]] inline float RoundToOdd(double value)
{
    const float nearest = value;
    const uint32_t towardZero = std::bit_cast<uint32_t>(nearest) - (std::abs(nearest) > std::abs(value) ? 1 : 0);
    return std::bit_cast<float>(towardZero | (nearest != value ? 1 : 0));
}

/// False when the value does not fit.
template <class T>
[[gnu::always_inline]] inline bool Narrow(double value, T& narrowed)
{
    if constexpr (std::is_integral_v<T>) {
        using Limits = std::numeric_limits<T>;
        const bool above = value >= static_cast<double>(Limits::max()) + 1;
        narrowed = above ? Limits::max() : value >= Limits::min() ? static_cast<T>(value) : Limits::min();
        return !above && narrowed == value;
    } else if constexpr (std::is_same_v<T, double>) {
        narrowed = value;
        return true;
    } else {
        narrowed = T(sizeof(T) < sizeof(float) ? RoundToOdd(value) : static_cast<float>(value));
        return std::isinf(static_cast<float>(narrowed)) == std::isinf(value);
    }
}

bool WriteScalars(const Matrix& matrix, int64_t first, int64_t count, const double* values)
{
    return WithScalarVectorized(matrix.Type(), [&]<class T>() CUBELAB_INLINE {
        T* elements = matrix.Data<T>() + first;
        int misfits = 0;
        for (int64_t i = 0; i < count; ++i) {
            misfits |= Narrow(values[i], elements[i]) ? 0 : 1;
        }
        return misfits == 0;
    });
}

void ReadScalars(const Matrix& matrix, int64_t first, int64_t count, double* values)
{
    WithScalarVectorized(matrix.Type(), [&]<class T>() CUBELAB_INLINE {
        const T* elements = matrix.Data<T>() + first;
        for (int64_t i = 0; i < count; ++i) {
            values[i] = static_cast<double>(elements[i]);
        }
    });
}

}  // namespace

Matrix Convert(const Matrix& matrix, DType type)
{
    Matrix converted(type, matrix.GetExtent());
    ParallelFor(matrix.Count(), PART_ELEMENTS, [&](int64_t first, int64_t end) {
        std::vector<double> values(CACHED_VALUES);
        for (; first < end; first += CACHED_VALUES) {
            const int64_t count = std::min(CACHED_VALUES, end - first);
            ReadValues(matrix, first, count, values.data());
            const bool allFit = WriteValues(converted, first, count, values.data());
            for (int64_t i = 0; i < count && !allFit; ++i) {
                if (!WriteValues(converted, first + i, 1, &values[i])) {
                    Refuse("the value {} does not fit {}", values[i], NameOf(type));
                }
            }
        }
    });
    return converted;
}

void ReadValues(const Matrix& matrix, int64_t first, int64_t count, double* values)
{
    if (!HasCodebook(matrix.Type())) {
        ReadScalars(matrix, first, count, values);
        return;
    }
    const Codebook& book = Codebook::Of(matrix.Type());
    std::transform(matrix.Data<uint8_t>() + first, matrix.Data<uint8_t>() + first + count, values,
                   [&](uint8_t code) { return book.Value(code); });
}

bool WriteValues(const Matrix& matrix, int64_t first, int64_t count, const double* values)
{
    if (!HasCodebook(matrix.Type())) {
        return WriteScalars(matrix, first, count, values);
    }
    const Codebook& book = Codebook::Of(matrix.Type());
    bool allFit = true;
    for (int64_t i = 0; i < count; ++i) {
        const int code = book.Encode(values[i]);
        matrix.Data<uint8_t>()[first + i] = code < 0 ? book.Nearest(values[i]) : code;
        allFit &= code >= 0;
    }
    return allFit;
}

double ValueAt(const Matrix& matrix, int64_t index)
{
    double value = 0;
    ReadValues(matrix, index, 1, &value);
    return value;
}

}  // namespace cubelab::data
