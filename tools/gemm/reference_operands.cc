#include "tools/gemm/reference_operands.h"

#include <algorithm>
#include <atomic>
#include <bit>

#include "tools/data/codebook.h"
#include "tools/data/mx.h"
#include "tools/data/parallel.h"
#include "tools/data/scalar.h"
#include "tools/data/warnings.h"

namespace cubelab::gemm {
namespace {

using data::BrainFloat;
using data::Codebook;
using data::Matrix;

template <class From, class To, class Function>
Matrix Map(const Matrix& from, DType type, const Function& function)
{
    Matrix to(type, from.GetExtent());
    data::ParallelFor(from.Count(), data::PART_ELEMENTS, [&](int64_t first, int64_t end) {
        std::transform(from.Data<From>() + first, from.Data<From>() + end, to.Data<To>() + first, function);
    });
    return to;
}

template <class To>
Matrix Decode(const Matrix& codes, DType type)
{
    std::vector<To> values;
    for (int code = 0; code <= UINT8_MAX; ++code) {
        values.push_back(To(Codebook::Of(codes.Type()).Value(code)));
    }
    return Map<uint8_t, To>(codes, type, [table = values.data()](uint8_t code) { return table[code]; });
}

Matrix RoundMantissas(const Matrix& matrix, int keptBits)
{
    const int dropped = std::numeric_limits<float>::digits - 1 - keptBits;
    return Map<float, float>(matrix, DType::Fp32, [dropped](float value) {
        const auto bits = std::bit_cast<uint32_t>(value);
        const uint32_t nearestEven = (bits + (1 << (dropped - 1)) - 1 + (bits >> dropped & 1)) >> dropped << dropped;
        return __builtin_isnan(value) ? value : std::bit_cast<float>(nearestEven);
    });
}

/// The exponents of a group along K start at a pair of their own.
Matrix DequantizeGroups(const Problem& problem, const Matrix& elements, const Matrix& scales, bool ofA)
{
    std::vector<int64_t> scaleOfDepth;
    for (int64_t group = 0; group < problem.Parts(); ++group) {
        const int64_t first = 2 * (std::ssize(scaleOfDepth) / (2 * data::MX_GROUP) + group);
        for (int64_t k = 0; k < problem.groupSizes[group]; ++k) {
            scaleOfDepth.push_back(first + k / data::MX_GROUP);
        }
    }
    Matrix values = Decode<BrainFloat>(elements, DType::Bf16);
    const Codebook& powers = Codebook::Of(DType::Fp8E8M0);
    for (int64_t row = 0; row < values.GetExtent().rows; ++row) {
        for (int64_t column = 0; column < values.GetExtent().columns; ++column) {
            const int64_t scale =
                ofA ? scales.IndexOf(0, row, scaleOfDepth[column]) : scales.IndexOf(0, scaleOfDepth[row], column);
            BrainFloat& value = values.Data<BrainFloat>()[values.IndexOf(0, row, column)];
            value = BrainFloat(value * powers.Value(scales.Data<uint8_t>()[scale]));
        }
    }
    return values;
}

bool IsSubnormalBf16(uint16_t bits) { return (bits & 0x7f80) == 0 && (bits & 0x7f) != 0; }

int64_t CountSubnormals(const Matrix& bf16)
{
    std::atomic<int64_t> count = 0;
    data::ParallelFor(bf16.Count(), 8 * data::PART_ELEMENTS, [&](int64_t first, int64_t end) {
        count += simd::Vectorized([&]() CUBELAB_INLINE {
            const uint16_t* elements = bf16.Data<uint16_t>();
            int32_t found = 0;
            for (int64_t i = first; i < end; ++i) {
                found += IsSubnormalBf16(elements[i]) ? 1 : 0;
            }
            return found;
        });
    });
    return count;
}

std::optional<Matrix> Widen(const Problem& problem, const Inputs& inputs, Input operand, int hf32MantissaBits)
{
    const bool ofA = operand == Input::A;
    const Matrix& matrix = inputs[operand].value();
    if (problem.IsMx()) {
        const Matrix& scales = inputs[ofA ? Input::ScaleA : Input::ScaleB].value();
        return problem.groupAxis == GroupAxis::K
                   ? DequantizeGroups(problem, matrix, scales, ofA)
                   : data::DequantizeMx(matrix, scales, ofA ? data::Operand::A : data::Operand::B, DType::Bf16);
    }
    if (data::HasCodebook(matrix.Type())) {
        return IsFloat(matrix.Type()) ? Decode<BrainFloat>(matrix, DType::Bf16) : Decode<int8_t>(matrix, DType::Int8);
    }
    return problem.typeA == data::HF32 ? std::optional(RoundMantissas(matrix, hf32MantissaBits)) : std::nullopt;
}

}  // namespace

std::optional<Matrix> WidenOperand(const Problem& problem, const Inputs& inputs, Input operand, int hf32MantissaBits)
{
    std::optional<Matrix> wide = Widen(problem, inputs, operand, hf32MantissaBits);
    const Matrix& matrix = wide ? *wide : inputs[operand].value();
    const int64_t subnormals = matrix.Type() == DType::Bf16 ? CountSubnormals(matrix) : 0;
    if (subnormals == 0) {
        return wide;
    }
    data::Warn(
        fmt::format("{} has {} subnormal values, below 2^-126, which the model and the reference take for zeros; "
                    "what the card does with them is not documented",
                    Name(operand), subnormals));
    return Map<uint16_t, uint16_t>(matrix, DType::Bf16,
                                   [](uint16_t bits) { return IsSubnormalBf16(bits) ? bits & 0x8000 : bits; });
}

}  // namespace cubelab::gemm
