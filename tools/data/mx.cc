#include "tools/data/mx.h"

#include <algorithm>
#include <cmath>
#include <mutex>
#include <vector>

#include "tools/data/codebook.h"
#include "tools/data/convert.h"
#include "tools/data/parallel.h"
#include "tools/data/scalar.h"

namespace cubelab::data {
namespace {

constexpr int SCALE_BIAS = 127;
constexpr uint8_t SCALE_NAN = 0xff;

Extent ScaleExtent(Extent extent, Operand operand)
{
    int64_t& depth = operand == Operand::A ? extent.columns : extent.rows;
    depth = DivideUp(depth, MX_GROUP);
    return extent;
}

/// The elements that one row of scales serves: one row of A, or up to 32 of B.
struct Strip {
    int64_t first;
    int64_t rows;
    int64_t columns;
    int shift;  // from a column to that of its scale
    uint8_t* scales;
};

template <class Work>
void ForEachStrip(const Extent& extent, const Matrix& scales, Operand operand, const Work& work)
{
    const Extent& groups = scales.GetExtent();
    const int64_t height = operand == Operand::A ? 1 : MX_GROUP;
    const int shift = operand == Operand::A ? std::countr_zero<uint64_t>(MX_GROUP) : 0;
    if (extent.Count() == 0) {
        return;
    }
    const int64_t part = DivideUp(PART_ELEMENTS, height * extent.columns);
    ParallelFor(groups.batches * groups.rows, part, [&](int64_t first, int64_t end) {
        for (int64_t strip = first; strip < end; ++strip) {
            const int64_t row = strip % groups.rows * height;
            work(Strip{(strip / groups.rows * extent.rows + row) * extent.columns, std::min(height, extent.rows - row),
                       extent.columns, shift, scales.Data<uint8_t>() + strip * groups.columns});
        }
    });
}

Flushed Quantize(const Strip& strip, const Matrix& matrix, const Matrix& elements)
{
    const Codebook& book = Codebook::Of(elements.Type());
    std::vector<double> values(strip.rows * strip.columns);
    ReadValues(matrix, strip.first, std::ssize(values), values.data());
    std::vector<double> factors(((strip.columns - 1) >> strip.shift) + 1);  // at first, the largest magnitudes
    for (int64_t i = 0; i < std::ssize(values); ++i) {
        double& largest = factors[i % strip.columns >> strip.shift];
        largest = std::isnan(values[i]) ? INFINITY : std::max(largest, std::abs(values[i]));
    }
    for (size_t group = 0; group < factors.size(); ++group) {
        const double largest = std::clamp(factors[group], 0x1p-200, 0x1p200);
        const int exponent = std::clamp(std::ilogb(largest) - std::ilogb(book.Largest()), -SCALE_BIAS, SCALE_BIAS);
        strip.scales[group] = std::isinf(factors[group]) ? SCALE_NAN : exponent + SCALE_BIAS;
        factors[group] = std::ldexp(1.0, -exponent);
    }
    std::vector<double> rounded(values.size());
    for (int64_t i = 0; i < std::ssize(values); ++i) {
        const int64_t group = i % strip.columns >> strip.shift;
        const bool isNan = strip.scales[group] == SCALE_NAN;
        const uint8_t code = isNan ? 0 : book.Nearest(values[i] * factors[group]);
        elements.Data<uint8_t>()[strip.first + i] = code;
        rounded[i] = isNan ? NAN : book.Value(code);
    }
    Flushed flushed;
    flushed.Add(values.data(), rounded.data(), std::ssize(values));
    return flushed;
}

template <class T>
void Dequantize(const Strip& strip, const Matrix& elements, T* values)
{
    const Codebook& book = Codebook::Of(elements.Type());
    const Codebook& powers = Codebook::Of(DType::Fp8E8M0);
    const uint8_t* codes = elements.Data<uint8_t>();
    for (int64_t row = 0, i = strip.first; row < strip.rows; ++row) {
        for (int64_t column = 0; column < strip.columns; ++column, ++i) {
            values[i] = T(book.Value(codes[i]) * powers.Value(strip.scales[column >> strip.shift]));
        }
    }
}

}  // namespace

Operand FindOperand(std::string_view text)
{
    const std::string name = LowerCase(text);
    if (name != "a" && name != "b") {
        Refuse("'{}' is neither a nor b", text);
    }
    return name == "a" ? Operand::A : Operand::B;
}

Format ScaleFormat(const Format& elements, Operand operand, std::optional<Layout> layout)
{
    const bool ofA = operand == Operand::A;
    Layout chosen = layout.value_or(IsTransposed(elements.layout) ? Layout::Dn : Layout::Nd);
    if (chosen == Layout::Nd || chosen == Layout::Dn) {
        chosen = chosen == Layout::Nd ? (ofA ? Layout::ScaleANd : Layout::ScaleBNd)
                                      : (ofA ? Layout::ScaleADn : Layout::ScaleBDn);
    }
    if (IsTransposed(chosen) == ofA || chosen == Layout::Nz || chosen == Layout::Zn) {
        Refuse("the scales of {} are nd, dn or {}, not {}", ofA ? "A" : "B", ofA ? "zz" : "nn", Name(chosen));
    }
    return {DType::Fp8E8M0, ScaleExtent(elements.extent, operand), chosen};
}

MxMatrix QuantizeMx(const Matrix& matrix, DType type, Operand operand)
{
    const Extent& extent = matrix.GetExtent();
    MxMatrix result = {{type, extent}, {DType::Fp8E8M0, ScaleExtent(extent, operand)}};
    std::mutex mutex;
    ForEachStrip(extent, result.scales, operand, [&](const Strip& strip) {
        const Flushed flushed = Quantize(strip, matrix, result.elements);
        const std::scoped_lock lock(mutex);
        result.flushed.Add(flushed);
    });
    return result;
}

Matrix DequantizeMx(const Matrix& elements, const Matrix& scales, Operand operand, DType type)
{
    const Extent& extent = elements.GetExtent();
    if (const Extent needed = ScaleExtent(extent, operand); scales.GetExtent() != needed) {
        Refuse("a matrix of {} needs {} scales, not {}", ToString(extent), ToString(needed),
               ToString(scales.GetExtent()));
    }
    Matrix values(type, extent);
    ForEachStrip(extent, scales, operand, [&](const Strip& strip) {
        type == DType::Bf16 ? Dequantize(strip, elements, values.Data<BrainFloat>())
                            : Dequantize(strip, elements, values.Data<float>());
    });
    return values;
}

}  // namespace cubelab::data
