#include "tools/gemm/reference.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cfloat>
#include <cmath>
#include <numbers>

#include "model/simd/vectorized.h"
#include "tools/data/convert.h"
#include "tools/data/product.h"
#include "tools/gemm/reference_operands.h"

namespace cubelab::gemm {
namespace {

using data::Matrix;
using data::Window;

constexpr double U = 0x1p-24;      // the relative error of one rounding to fp32
constexpr double STEEPEST = 1.13;  // the largest slope of GELU and SiLU
constexpr double ACTIVATION_ERROR = 16 * U;
using Row = std::array<double, data::PRODUCT_ROW_LENGTH>;

/// Consecutive elements of C, each with the error that a right kernel may have in it.
struct Expected {
    int64_t index;  // of the first
    int64_t count;
    double* values;
    double* errors;
};

/// One batch or group.
struct Part {
    int64_t number;
    int64_t firstRow;
    int64_t depth;
};

double Largest(DType type) { return type == DType::Fp16 ? 65504 : type == DType::Bf16 ? 0x1.fep127 : FLT_MAX; }

void StartErrors(const Expected& out, const data::ProductRow& row, const double* bias, double depth, bool exact)
{
    simd::Vectorized([&]() CUBELAB_INLINE {
        const double walk = exact ? 0 : U * (std::sqrt(depth) + 2);
        const double drift = exact ? 0 : U * depth / 2;
        const double flushed = exact ? 0 : depth * FLT_MIN;
        for (int64_t i = 0; i < out.count; ++i) {
            out.values[i] += bias[i];
            out.errors[i] = walk * (row.rowNorm * row.columnNorms[i] + std::abs(bias[i])) +
                            drift * std::abs(out.values[i]) + flushed;
        }
    });
}

void AddRoundingError(const Expected& out, double relative, double absolute)
{
    simd::Vectorized([&]() CUBELAB_INLINE {
        for (int64_t i = 0; i < out.count; ++i) {
            out.errors[i] += relative * (std::abs(out.values[i]) + out.errors[i]) + absolute;
        }
    });
}

/// The largest error as a share of its tolerance. Infinite if one is not a number.
double WorstShare(const Expected& expected, const double* got)
{
    return simd::Vectorized([&]() CUBELAB_INLINE {
        int64_t worst = 0;  // positive doubles, and NaN above them, are in the order of their bits
        for (int64_t i = 0; i < expected.count; ++i) {
            const double share = (got[i] - expected.values[i]) / (expected.errors[i] + DBL_MIN);
            worst = std::max(worst, std::bit_cast<int64_t>(share) & INT64_MAX);
        }
        return std::isnan(std::bit_cast<double>(worst)) ? INFINITY : std::bit_cast<double>(worst);
    });
}

double Activate(EpilogueStep step, double x)
{
    const double gate =
        step == EpilogueStep::Silu ? x : 2 * std::sqrt(2 / std::numbers::pi) * (x + 0.044715 * x * x * x);
    return x / (1 + std::exp(-gate));
}

class Reference {
public:
    Reference(const Problem& problem, const Arithmetic& arithmetic, const Inputs& inputs)
        : problem_(problem),
          arithmetic_(arithmetic),
          inputs_(inputs),
          wideA_(WidenOperand(problem, inputs, Input::A, arithmetic.hf32MantissaBits)),
          wideB_(WidenOperand(problem, inputs, Input::B, arithmetic.hf32MantissaBits))
    {
    }

    const Matrix& A() const { return wideA_ ? *wideA_ : inputs_[Input::A].value(); }
    const Matrix& B() const { return wideB_ ? *wideB_ : inputs_[Input::B].value(); }

    /// Calls `take` on several threads, until it has had all of C.
    void ForEach(const std::function<void(const Expected&)>& take) const
    {
        for (int64_t number = 0, start = 0; number < problem_.Parts() && problem_.m * problem_.n > 0; ++number) {
            Window a = Window::Of(A(), number);
            Window b = Window::Of(B(), number);
            const int64_t size = problem_.groupAxis == GroupAxis::None ? 0 : problem_.groupSizes[number];
            if (problem_.groupAxis == GroupAxis::M) {
                a = a.Part(start, 0, size, a.columns);
            } else if (problem_.groupAxis == GroupAxis::K) {
                a = a.Part(0, start, a.rows, size);
                b = b.Part(start, 0, size, b.columns);
            }
            const Part part = {number, problem_.groupAxis == GroupAxis::M ? start : 0, a.columns};
            data::Multiply(a, b, [&](const data::ProductRow& row) {
                Row errors;
                const int64_t line = (problem_.groupAxis == GroupAxis::M ? start : number * problem_.m) + row.row;
                const Expected expected = {line * problem_.n + row.column, row.count, row.values, errors.data()};
                Finish(part, row, expected);
                take(expected);
            });
            start += size;
        }
    }

private:
    /// The values that an input with a row for each group has for these columns.
    void ReadColumns(Input input, const Part& part, const data::ProductRow& row, Row& values) const
    {
        const Matrix& matrix = inputs_[input].value();
        const int64_t line = matrix.GetExtent().rows == 1 ? 0 : part.number;
        data::ReadValues(matrix, matrix.IndexOf(0, line, row.column), row.count, values.data());
    }

    static void Saturate(const Expected& out, DType type)
    {
        const double limit = std::ldexp(1, Bits(type) - 1);
        std::transform(out.values, out.values + out.count, out.values,
                       [=](double value) { return std::clamp(value, -limit, limit - 1); });
    }

    void Finish(const Part& part, const data::ProductRow& row, const Expected& out) const
    {
        static constexpr Row NO_BIAS{};
        Row other;
        if (problem_.bias) {
            ReadColumns(Input::Bias, part, row, other);
        }
        StartErrors(out, row, problem_.bias ? other.data() : NO_BIAS.data(), part.depth, problem_.SumsIntegers());
        if (problem_.SumsIntegers()) {
            Saturate(out, DType::Int32);
        }
        if (problem_.dequant != Dequant::None) {
            Scale(part, row, out);
        }
        for (const EpilogueStep step : problem_.epilogue) {
            Apply(step, part, row, out);
        }
        if (IsFloat(problem_.typeC)) {
            AddRoundingError(out, data::UnitRoundoff(problem_.typeC), data::SmallestFloat(problem_.typeC));
            return;
        }
        Saturate(out, problem_.typeC);
        if (problem_.dequant != Dequant::None || !problem_.epilogue.empty()) {
            AddRoundingError(out, 0, 0.5);
        }
    }

    void Scale(const Part& part, const data::ProductRow& row, const Expected& out) const
    {
        Row scales;
        if (problem_.dequant == Dequant::Tensor) {
            scales.fill(data::ValueAt(inputs_[Input::ScaleB].value(), 0));
        } else {
            ReadColumns(Input::ScaleB, part, row, scales);
        }
        const int64_t token =
            (problem_.groupAxis == GroupAxis::None ? part.number * problem_.m : part.firstRow) + row.row;
        const double ofRow =
            problem_.dequant == Dequant::Token ? data::ValueAt(inputs_[Input::ScaleA].value(), token) : 1;
        for (int64_t i = 0; i < out.count; ++i) {
            const double factor = ofRow * (arithmetic_.scalesInFixpipe ? AsFixpipeScale(scales[i]) : scales[i]);
            out.values[i] *= factor;
            out.errors[i] *= std::abs(factor);
        }
        AddRoundingError(out, 3 * U, 0);
    }

    void Apply(EpilogueStep step, const Part& part, const data::ProductRow& row, const Expected& out) const
    {
        AddRoundingError(out, step == EpilogueStep::Gelu || step == EpilogueStep::Silu ? ACTIVATION_ERROR : U, 0);
        if (step == EpilogueStep::Bias || step == EpilogueStep::Add) {
            Row terms;
            step == EpilogueStep::Bias
                ? ReadColumns(Input::Bias, part, row, terms)
                : data::ReadValues(inputs_[Input::Addend].value(), out.index, out.count, terms.data());
            std::transform(out.values, out.values + out.count, terms.begin(), out.values, std::plus());
            AddRoundingError(out, U, 0);
            return;
        }
        for (int64_t i = 0; i < out.count; ++i) {
            out.values[i] = step == EpilogueStep::Relu ? std::max(out.values[i], 0.0) : Activate(step, out.values[i]);
            out.errors[i] *= STEEPEST;
        }
    }

    const Problem& problem_;
    const Arithmetic& arithmetic_;
    const Inputs& inputs_;
    std::optional<Matrix> wideA_;
    std::optional<Matrix> wideB_;
};

/// Where the result is rightly not a number, or overflows, or saturates instead, expects just what it holds. Returns
/// how many such elements are not finite.
int64_t AcceptOverflow(const Expected& expected, DType type, const double* got)
{
    int64_t notFinite = 0;
    for (int64_t i = 0; i < expected.count && IsFloat(type); ++i) {
        const double want = expected.values[i];
        const bool overflows = std::abs(want) + expected.errors[i] >= Largest(type) &&
                               std::abs(got[i]) >= Largest(type) && got[i] * want > 0;
        if (overflows || (!std::isfinite(want) && !std::isfinite(got[i]))) {
            notFinite += std::isfinite(got[i]) ? 0 : 1;
            expected.values[i] = got[i];
        }
        expected.errors[i] = std::isfinite(expected.errors[i]) ? expected.errors[i] : 0;
    }
    return notFinite;
}

bool HasNan(const Matrix& matrix)
{
    for (int64_t i = 0, count = matrix.Count(); i < count; ++i) {
        if (std::isnan(data::ValueAt(matrix, i))) {
            return true;
        }
    }
    return false;
}

}  // namespace

Verdict Verify(const Problem& problem, const Arithmetic& arithmetic, const Inputs& inputs, const Matrix& result,
               data::Extent tile, const Progress& progress)
{
    const Reference reference(problem, arithmetic, inputs);
    std::atomic<double> worstShare = 0;
    std::atomic<int64_t> notFinite = 0;
    std::atomic<int64_t> done = 0;
    reference.ForEach([&](const Expected& expected) {
        Row got;
        data::ReadValues(result, expected.index, expected.count, got.data());
        double share = WorstShare(expected, got.data());
        if (share > 1) {
            notFinite += AcceptOverflow(expected, problem.typeC, got.data());
            for (int64_t i = 0; i < expected.count; ++i) {
                if (got[i] == expected.values[i] || (std::isnan(got[i]) && std::isnan(expected.values[i]))) {
                    got[i] = expected.values[i] = 0;
                }
            }
            share = WorstShare(expected, got.data());
        }
        for (double seen = worstShare; share > seen && !worstShare.compare_exchange_weak(seen, share);) {
        }
        if (progress) {
            progress(static_cast<double>(done += expected.count) / result.Count());
        }
    });
    if (worstShare <= 1) {
        return {worstShare, notFinite, std::nullopt, notFinite == result.Count() && HasNan(result)};
    }

    // Only a failure is worth keeping the whole reference for.
    const Matrix want(DType::Fp64, result.GetExtent());
    const Matrix slack(DType::Fp64, result.GetExtent());
    reference.ForEach([&](const Expected& expected) {
        Row got;
        data::ReadValues(result, expected.index, expected.count, got.data());
        AcceptOverflow(expected, problem.typeC, got.data());
        std::copy_n(expected.values, expected.count, want.Data<double>() + expected.index);
        std::copy_n(expected.errors, expected.count, slack.Data<double>() + expected.index);
    });
    data::Circumstances known = {
        .gotFormat = problem.ResultFormat(), .layoutA = problem.layoutA, .layoutB = problem.layoutB, .tile = tile};
    if (problem.groupAxis == GroupAxis::None && problem.dequant == Dequant::None && problem.epilogue.empty()) {
        known.a = &reference.A();
        known.b = &reference.B();
    }
    return {worstShare, notFinite,
            data::Compare(result, want,
                          {.slack =
                               [&](const data::Mismatch& at) {
                                   return slack.Data<double>()[slack.IndexOf(at.batch, at.row, at.column)];
                               },
                           .equalNan = true},
                          known)};
}

Matrix Golden(const Problem& problem, const Arithmetic& arithmetic, const Inputs& inputs)
{
    Matrix golden(problem.typeC, problem.ResultFormat().extent);
    Reference(problem, arithmetic, inputs).ForEach([&](const Expected& expected) {
        if (!IsFloat(problem.typeC)) {
            std::transform(expected.values, expected.values + expected.count, expected.values,
                           [](double value) { return std::nearbyint(value); });
        }
        data::WriteValues(golden, expected.index, expected.count, expected.values);
    });
    return golden;
}

}  // namespace cubelab::gemm
