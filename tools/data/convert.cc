#include "tools/data/convert.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <mutex>
#include <vector>

#include "tools/data/codebook.h"
#include "tools/data/parallel.h"
#include "tools/data/scalar.h"
#include "tools/data/warnings.h"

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

/// True if a value is not zero, and is no larger than `limit`.
bool AnyBelow(const double* values, int64_t count, double limit)
{
    return simd::Vectorized([&]() CUBELAB_INLINE {
        uint64_t least = UINT64_MAX;
        for (int64_t i = 0; i < count; ++i) {
            // Positive doubles are in the order of their bits, and zero wraps round to the top.
            const uint64_t below = (std::bit_cast<uint64_t>(values[i]) & INT64_MAX) - 1;
            least = std::min(least, below);
        }
        return least < std::bit_cast<uint64_t>(limit);
    });
}

}  // namespace

void Flushed::Add(const Flushed& other)
{
    count += other.count;
    largest = std::max(largest, other.largest);
}

void Flushed::Add(const double* before, const double* after, int64_t length)
{
    Add(simd::Vectorized([&]() CUBELAB_INLINE {
        int64_t zeros = 0;
        int64_t most = 0;  // positive doubles are in the order of their bits
        for (int64_t i = 0; i < length; ++i) {
            const int64_t lost = std::bit_cast<int64_t>(before[i]) & (after[i] == 0 ? INT64_MAX : 0);
            zeros += lost != 0 ? 1 : 0;
            most = std::max(most, lost);
        }
        return Flushed{zeros, std::bit_cast<double>(most)};
    }));
}

void Flushed::Report(std::string_view name, std::string_view typeName) const
{
    if (count > 0) {
        Warn(fmt::format("'{}': {} flushed to zero, being too small for {}; the largest was {:.3g}", name,
                         count == 1 ? "1 value was" : fmt::format("{} values were", count), typeName, largest));
    }
}

Matrix Convert(const Matrix& matrix, DType type, Flushed* flushed)
{
    Matrix converted(type, matrix.GetExtent());
    std::mutex mutex;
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
            if (flushed != nullptr && AnyBelow(values.data(), count, SmallestFloat(type))) {
                std::vector<double> rounded(count);
                ReadValues(converted, first, count, rounded.data());
                const std::scoped_lock lock(mutex);
                flushed->Add(values.data(), rounded.data(), count);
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
